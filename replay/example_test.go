package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/match"
	"github.com/scrim/scrim/replay"
)

func ExampleReader() {
	var file bytes.Buffer
	halite, _ := games.Find("halite")
	config := match.Config{Seed: 1, Options: game.Options{"turns": "3"}, Replay: &file}
	if _, err := halite.Play(context.Background(), config, games.Player{Builtin: "potential"}); err != nil {
		log.Fatal(err)
	}

	reader, err := replay.NewReader(&file)
	if err != nil {
		log.Fatal(err)
	}
	for {
		turn, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		if turn.Number == 1 {
			fmt.Printf("%s: turn 1 is %q, with layer %s\n", reader.Header.Game, *turn.Actions[0], turn.Output[0].Shapes[0].Layer)
		}
	}
	fmt.Println(reader.Result.Turns, "turns")
	// Output:
	// halite: turn 1 is "g", with layer floor
	// 3 turns
}
