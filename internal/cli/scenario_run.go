package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/cobra"

	"github.com/scrim/scrim/games/rocket/scenario"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/internal/term"
)

type scenarioRunner struct {
	out      string
	problems *report
	logs     []writtenLog
	errors   []string
	// taken holds the names given to logs in a folder, in lower case.
	taken map[string]bool
}

type writtenLog struct {
	File  string   `json:"file"`
	Name  string   `json:"name"`
	Log   string   `json:"log"`
	Ticks int      `json:"ticks"`
	Notes []string `json:"notes,omitempty"`
}

func newScenarioRun() *cobra.Command {
	r := scenarioRunner{taken: map[string]bool{}}
	command := &cobra.Command{
		Use:   "run FILE --out LOG",
		Short: "Simulate a scenario, a list or a folder of them, and log every tick",
		Long: fmt.Sprintf("Simulate a scenario of up to %d seconds, and log every tick. A LOG that ends in .gz is compressed.\n", scenario.MaxSeconds) +
			"For a list or a folder of scenarios, LOG is a folder that gets a NAME.log.json.gz for each.",
		Example: "  scrim scenario run jump.json --out jump.log.json\n  scrim scenario run scenarios/ --out logs/",
		Args:    needs(1, 1, "one scenario file, or a folder of them"),
	}
	command.Flags().StringVar(&r.out, "out", "", "write to this `LOG` or folder (default stdout)")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if *asJSON && r.out == "" {
			return usageError(errors.New("--json needs --out, as the log would go to stdout too"))
		}
		r.problems = &report{to: command.ErrOrStderr()}
		if err := stoppable(func(ctx context.Context) error { return r.run(ctx, arguments[0], command.OutOrStdout()) }); err != nil {
			return err
		}
		out := &report{to: command.OutOrStdout()}
		if *asJSON {
			out.err = jsonx.WriteLine(out.to, map[string]any{"logs": r.logs, "errors": r.errors})
		}
		for i := 0; i < len(r.logs) && !*asJSON; i++ {
			r.problems.printf("%s: %d ticks\n", term.Line(r.logs[i].Log), r.logs[i].Ticks)
		}
		if out.err == nil && r.errors != nil {
			return exitError{status: exitFailed}
		}
		return out.err
	}
	return command
}

func readScenarios(path string) (scenarios []scenario.Scenario, list bool, err error) {
	text, err := files.ReadPacked(path, scenario.MaxFileBytes)
	if err != nil {
		return nil, false, err
	}
	if scenarios, list, err = scenario.Parse(text); err != nil {
		return nil, false, fmt.Errorf("%s: %w", path, err)
	}
	return scenarios, list, nil
}

func (r *scenarioRunner) run(ctx context.Context, path string, stdout io.Writer) error {
	if isFolder(path) {
		return r.runFolder(ctx, path)
	}
	scenarios, list, err := readScenarios(path)
	if err != nil {
		return err
	}
	file, _ := nameJSON(path)
	_, toJSON := nameJSON(r.out)
	switch toFolder := isFolder(r.out) || r.out != "" && os.IsPathSeparator(r.out[len(r.out)-1]); {
	case len(scenarios) > 1 || toFolder || list && r.out != "" && !toJSON:
		if err := r.checkFolder(path); err != nil {
			return err
		}
		return r.runInto(ctx, file, scenarios, list)
	case r.out == "":
		r.note(path, &scenarios[0])
		return scenarios[0].Run(stdout)
	}
	if err := refuseOverwrite(r.out, path); err != nil {
		return err
	}
	return r.write(path, &scenarios[0], r.out)
}

// runFolder goes on past a file that is refused.
func (r *scenarioRunner) runFolder(ctx context.Context, folder string) error {
	_, all, err := listJSON(folder)
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("%s has no scenario: no file ends in .json, other than logs", folder)
	}
	if err = cmp.Or(err, r.checkFolder(folder)); err != nil {
		return err
	}
	for _, file := range all {
		scenarios, list, err := readScenarios(file.path)
		if err != nil {
			r.errors = append(r.errors, err.Error())
			r.problems.printf("scrim: %s\n", term.Line(err.Error()))
		} else if err := r.runInto(ctx, file, scenarios, list); err != nil {
			return err
		}
	}
	return nil
}

func (r *scenarioRunner) checkFolder(source string) error {
	if _, isJSON := nameJSON(r.out); r.out == "" || isJSON && !isFolder(r.out) {
		return usageError(fmt.Errorf("%s gives a log for each scenario, so --out must name a folder", source))
	}
	return nil
}

var unsafeInName = regexp.MustCompile(`^\.|[^\pL\pN._+ -]`)

// runInto writes logs into the folder. Each is named after its file or, in a list, its scenario.
func (r *scenarioRunner) runInto(ctx context.Context, file jsonFile, scenarios []scenario.Scenario, list bool) error {
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	for i := range scenarios {
		stem := file.stem
		if list {
			stem = cmp.Or(fmt.Sprintf("%.50s", unsafeInName.ReplaceAllString(scenarios[i].Name, "_")), fmt.Sprint(stem, "-", i+1))
		}
		name := stem
		for n := i + 1; r.taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(stem, "-", max(n, 2))
		}
		r.taken[strings.ToLower(name)] = true
		log := filepath.Join(r.out, name+".log.json.gz")
		if err := cmp.Or(ctx.Err(), keepRecording(log)); err != nil {
			return err
		}
		if err := r.write(file.path, &scenarios[i], log); err != nil {
			return err
		}
	}
	return nil
}

// keepRecording refuses to replace a log that nobody named, and that scrim did not write.
func keepRecording(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	start := make([]byte, len(scenario.LogStart))
	if text, err := files.Unpack(file); err == nil {
		_, _ = io.ReadFull(text, start) // a short file is not ours either
	}
	if string(start) != scenario.LogStart {
		return fmt.Errorf("%s was not written by scrim, and is kept; give --out another folder", path)
	}
	return nil
}

func (r *scenarioRunner) note(source string, s *scenario.Scenario) {
	for _, note := range s.Notes {
		r.problems.printf("%s: %s\n", term.Line(source), note)
	}
}

func (r *scenarioRunner) write(source string, s *scenario.Scenario, path string) error {
	r.note(source, s)
	r.logs = append(r.logs, writtenLog{File: source, Name: s.Name, Log: path, Ticks: s.Ticks, Notes: s.Notes})
	return writeWhole(path, func(w io.Writer) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return s.Run(w)
		}
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is a valid one
		return errors.Join(s.Run(packer), packer.Close())
	})
}
