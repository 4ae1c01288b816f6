package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/games/rocket/logdiff"
	htmlreport "github.com/scrim/scrim/games/rocket/report"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/internal/term"
)

// tolerances is the repeatable flag --tolerance [QUANTITY=]N.
type tolerances logdiff.Tolerances

func (t *tolerances) Type() string { return "[QUANTITY=]N" }

func (t *tolerances) String() string {
	var parts []string
	for i, q := range logdiff.Quantities {
		parts = append(parts, fmt.Sprint(q.Name, "=", t[i]))
	}
	return strings.Join(parts, ",")
}

func (t *tolerances) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		name, value, named := strings.Cut(part, "=")
		if !named {
			name, value = logdiff.Quantities[0].Name, name
		}
		index := slices.IndexFunc(logdiff.Quantities[:], func(q logdiff.Quantity) bool { return strings.EqualFold(q.Name, strings.TrimSpace(name)) })
		size, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if index < 0 || err != nil || !(size >= 0) || math.IsInf(size, 0) {
			return fmt.Errorf("must be a distance in uu, or any of %s, and not negative", t)
		}
		t[index] = size
	}
	return nil
}

// eulers is the flag --euler, with one reading for both logs or one for each.
type eulers [2]logdiff.Euler

func (e *eulers) Type() string   { return "FORM[,FORM]" }
func (e *eulers) String() string { return string(e[0]) }

func (e *eulers) Set(text string) error {
	first, second, _ := strings.Cut(strings.ToLower(text), ",")
	for i, form := range []string{first, cmp.Or(second, first)} {
		if e[i] = logdiff.Euler(strings.TrimSpace(form)); !slices.Contains([]logdiff.Euler{logdiff.EulerAuto, logdiff.EulerGame, logdiff.EulerNegated, logdiff.EulerUnity}, e[i]) {
			return errors.New("must be auto, game, negated or unity")
		}
	}
	return nil
}

// readLogs reads the logs at the same time.
func readLogs(paths []string, forms *eulers) ([]*logdiff.Log, error) {
	logs, failures := make([]*logdiff.Log, len(paths)), make([]error, len(paths))
	var group sync.WaitGroup
	for i, path := range paths {
		group.Go(func() {
			text, err := files.ReadPacked(path, logdiff.MaxLogBytes)
			if failures[i] = err; err == nil {
				if logs[i], err = logdiff.Parse(text, forms[i]); err != nil {
					failures[i] = fmt.Errorf("%s: %w", path, err)
				}
			}
		})
	}
	group.Wait()
	return logs, cmp.Or(failures...)
}

func newScenarioDiff() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff LOG LOG",
		Short: "Measure how two logs, or two folders of logs, differ",
		Long: "Measure how two logs, or two folders of logs, differ over the ticks that both have.\n" +
			"Position is in uu (centimetres), velocity in uu/s, rotation in degrees and angular_velocity in rad/s.\n" +
			"The exit status is 1 if an error is past its tolerance, or one side lacks something that the other has.",
		Example: "  scrim scenario diff jump.log.json real.log.json --out report.html\n  scrim scenario diff logs/ recorded/ --tolerance 20,velocity=100",
		Args:    needs(2, 2, "two logs, or two folders of logs"),
	}
	limits, forms := tolerances(logdiff.DefaultTolerances()), &eulers{logdiff.EulerAuto, logdiff.EulerAuto}
	command.Flags().Var(forms, "euler", "what rotations with the keys x, y and z hold: game, negated or unity")
	command.Flags().Var(&limits, "tolerance", "largest errors that count as agreement; N alone is for position")
	out := command.Flags().String("out", "", "write a report with trajectories and error plots to this HTML `FILE`")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		pairs, err := pairLogs(paths[0], paths[1])
		if err != nil {
			return err
		}
		agree, folders := true, isFolder(paths[0])
		for _, pair := range pairs {
			if err := refuseOverwrite(*out, pair.A, pair.B); err != nil {
				return err
			}
			if err := compareLogs(pair, forms, logdiff.Tolerances(limits)); err != nil && !folders {
				return err
			} else if err != nil {
				pair.Problem = err.Error()
			}
			agree = agree && pair.Agree
		}
		if *out != "" {
			if err := writeWhole(*out, func(w io.Writer) error { return htmlreport.Write(w, paths[0], paths[1], pairs) }); err != nil {
				return err
			}
		}
		if err := printDiffs(&report{to: command.OutOrStdout()}, pairs, folders, agree, *asJSON); err != nil || agree {
			return err
		}
		return exitError{status: exitFailed}
	}
	return command
}

// pairLogs pairs two files, or the logs of two folders by name.
func pairLogs(a, b string) ([]*logdiff.Pair, error) {
	if !isFolder(a) && !isFolder(b) {
		file, _ := nameJSON(a)
		return []*logdiff.Pair{{Name: file.stem, A: a, B: b}}, nil
	}
	var sides [2]map[string]string
	for i, folder := range []string{a, b} {
		logs, others, err := listJSON(folder)
		if err != nil {
			return nil, usageError(fmt.Errorf("diff takes two logs or two folders: %w", err))
		}
		// Where some files are named as logs, the others are their scenarios.
		if len(logs) == 0 {
			logs = others
		}
		if sides[i] = map[string]string{}; len(logs) == 0 {
			return nil, fmt.Errorf("%s has no log: no file ends in .json or .json.gz", folder)
		}
		for _, log := range logs {
			if twin, taken := sides[i][log.stem]; taken {
				return nil, fmt.Errorf("%s and %s have the same name; keep one", twin, log.path)
			}
			sides[i][log.stem] = log.path
		}
	}
	all := maps.Clone(sides[0])
	maps.Copy(all, sides[1])
	var pairs []*logdiff.Pair
	for _, name := range slices.Sorted(maps.Keys(all)) {
		pairs = append(pairs, &logdiff.Pair{Name: name, A: sides[0][name], B: sides[1][name]})
	}
	return pairs, nil
}

func compareLogs(pair *logdiff.Pair, forms *eulers, limits logdiff.Tolerances) error {
	if pair.A == "" || pair.B == "" {
		return fmt.Errorf("the other folder has nothing to compare with %s", pair.A+pair.B)
	}
	paths := []string{pair.A, pair.B}
	logs, err := readLogs(paths, forms)
	if err != nil {
		return err
	}
	for i, log := range logs {
		for _, note := range log.Notes {
			pair.Notes = append(pair.Notes, paths[i]+": "+note)
		}
	}
	pair.Diff, err = logdiff.Compare(logs[0], logs[1], limits)
	return err
}

func printDiffs(out *report, pairs []*logdiff.Pair, folders, agree, asJSON bool) error {
	switch {
	case asJSON && folders:
		return jsonx.WriteLine(out.to, map[string]any{"agree": agree, "pairs": pairs})
	case asJSON:
		return jsonx.WriteLine(out.to, pairs[0])
	}
	agreeing := 0
	for _, pair := range pairs {
		if printDiff(out, pair); pair.Agree {
			agreeing++
		}
		if folders {
			out.printf("\n")
		}
	}
	if folders {
		out.printf("%d of %d agree\n", agreeing, len(pairs))
	}
	return out.err
}

func printDiff(out *report, pair *logdiff.Pair) {
	if pair.Problem != "" {
		out.printf("%s: %s\n", term.Line(pair.Name), term.Line(pair.Problem))
		return
	}
	out.printf("%s against %s: %d ticks in common\n", term.Line(pair.A), term.Line(pair.B), pair.Frames)
	for _, note := range pair.Notes {
		out.printf("%s\n", term.Line(note))
	}
	var rows [][]any
	for _, object := range pair.Objects {
		for _, q := range logdiff.Quantities {
			e, past := object.Errors[q.Name], any("")
			if e == nil {
				continue
			}
			if e.FirstPast != nil {
				past = fmt.Sprint("tick ", *e.FirstPast)
			}
			rows = append(rows, []any{object.Name, q.Name, thousandths(e.Mean), thousandths(e.Largest), thousandths(e.Final), q.Unit, past})
		}
	}
	out.printf("\n")
	out.table([]any{"object", "error of", "mean", "largest", "final", "", "past tolerance"}, rows)
	out.printf("\n%s\n", term.Text(strings.Join(pair.Verdict(), "\n")))
}

// thousandths prints with three decimals, and is aligned as a number.
type thousandths float64

func (t thousandths) String() string { return strconv.FormatFloat(float64(t), 'f', 3, 64) }
