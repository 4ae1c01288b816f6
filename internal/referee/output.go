package referee

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/match"
)

var byteOrderMark = []byte("\ufeff")

// parseScores reads the convention of cg-brutaltester. Lines that hold anything but integers, such as seed=7, are passed over.
func parseScores(output []byte, seats int) ([]game.PlayerResult, error) {
	var scores []int
	for line := range strings.Lines(string(bytes.TrimPrefix(output, byteOrderMark))) {
		before := len(scores)
		for field := range strings.FieldsSeq(line) {
			score, err := strconv.Atoi(field)
			if scores = append(scores, score); err != nil {
				scores = scores[:before]
				break
			}
		}
	}
	if len(scores) != seats {
		return nil, fmt.Errorf("expected an integer score for each of %d seats, and found %d", seats, len(scores))
	}
	results := make([]game.PlayerResult, seats)
	for seat, score := range scores {
		results[seat] = resultOf(scores, score, +1, score < 0)
		results[seat].Score = score
	}
	return results, nil
}

// resultOf ranks one of all values. Better is the sign of a better value less a worse.
func resultOf[T cmp.Ordered](all []T, own T, better int, failed bool) game.PlayerResult {
	result := game.PlayerResult{Standing: game.Standing{Rank: 1}, Status: game.OK}
	for _, other := range all {
		if cmp.Compare(other, own) == better {
			result.Rank++
		}
	}
	if failed {
		result.Status = game.Crashed
	}
	return result
}

// parseRanks reads the convention of psyleague and CG Arena.
func parseRanks(output []byte, seats int) ([]game.PlayerResult, error) {
	var verdict struct {
		Ranks  []*float64       `json:"ranks"`
		Errors []any            `json:"errors"`
		Data   []map[string]any `json:"player_data"`
	}
	if err := jsonx.Parse(lastVerdict(bytes.TrimPrefix(output, byteOrderMark)), &verdict); err != nil {
		return nil, fmt.Errorf("expected one JSON object: %w", err)
	}
	if len(verdict.Ranks) != seats || len(verdict.Errors)%seats != 0 || len(verdict.Errors) > seats || len(verdict.Data) != 0 && len(verdict.Data) != seats {
		return nil, fmt.Errorf("ranks, and errors and player_data if given, need an entry for each of %d seats", seats)
	}
	ranks := make([]float64, seats)
	for seat, rank := range verdict.Ranks {
		if rank == nil || *rank < 0 {
			return nil, errors.New("a rank is null or negative")
		}
		ranks[seat] = *rank
	}
	results := make([]game.PlayerResult, seats)
	for seat, rank := range ranks {
		failed := false
		if len(verdict.Errors) > 0 {
			n, isNumber := numberOf(verdict.Errors[seat])
			failed = verdict.Errors[seat] != nil && verdict.Errors[seat] != "" && (n != 0 || !isNumber)
		}
		result := resultOf(ranks, rank, -1, failed)
		// With no scores, the seats that it beat or tied stand in for one.
		result.Score, result.Stats = seats-result.Rank, map[string]float64{}
		if len(verdict.Data) > 0 {
			for key, value := range verdict.Data[seat] {
				if n, isNumber := numberOf(value); isNumber {
					result.Stats[key] = n
				}
			}
		}
		results[seat] = result
	}
	return results, nil
}

// lastVerdict finds the last object that starts a line and has ranks, among a referee's other output. Without one it returns all.
func lastVerdict(output []byte) []byte {
	const mostTries = 100
	for end, tries := len(output), 0; end > 0 && tries < mostTries; tries++ {
		start := bytes.LastIndex(output[:end], []byte("\n{")) + 1
		var object map[string]jsontext.Value
		value, err := jsontext.NewDecoder(bytes.NewBuffer(output[start:]), jsontext.AllowInvalidUTF8(true)).ReadValue()
		if err == nil && jsonx.Parse(value, &object) == nil && object["ranks"] != nil {
			return value
		}
		end = start - 1
	}
	return output
}

// numberOf also takes a number in quotes, which is how psyleague's own script passes a bot's figures on.
func numberOf(value any) (n float64, isNumber bool) {
	if set, isBool := value.(bool); isBool {
		return map[bool]float64{true: 1}[set], true
	}
	return match.ParseFigure(fmt.Sprint(value))
}
