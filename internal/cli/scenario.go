package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/rocket/scenario"
	"github.com/scrim/scrim/internal/files"
)

func newScenario() *cobra.Command {
	command := &cobra.Command{
		Use:   "scenario",
		Short: "Run tests of Rocket League's physics, and compare their logs",
		Example: "  scrim scenario run jump.json --out jump.log.json\n" +
			"  scrim scenario diff jump.log.json real.log.json --out report.html\n" +
			"  scrim view jump.log.json real.log.json",
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) == 0 {
				return command.Help()
			}
			return usageError(fmt.Errorf("scenario has run, diff and schema, not %q%s", arguments[0], game.Suggest(arguments[0], "run", "diff", "schema")))
		},
	}
	command.AddCommand(newScenarioRun(), newScenarioDiff(), &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of scenario files",
		Args:  needs(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), scenario.Schema)
			return err
		},
	})
	return command
}

// jsonFile is a scenario or a log in a folder, by its name without the endings .log, .json and .gz.
type jsonFile struct {
	path, stem string
	// isLog says that it is named as a log.
	isLog bool
}

func nameJSON(path string) (file jsonFile, isJSON bool) {
	cut := func(name, ending string) (string, bool) {
		if strings.EqualFold(filepath.Ext(name), ending) {
			return name[:len(name)-len(ending)], true
		}
		return name, false
	}
	name, _ := cut(filepath.Base(path), ".gz")
	name, isJSON = cut(name, ".json")
	file.path = path
	file.stem, file.isLog = cut(name, ".log")
	return file, isJSON
}

// listJSON returns the JSON files that are directly in a folder: those named as logs, and the others.
func listJSON(folder string) (logs, others []jsonFile, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		switch file, isJSON := nameJSON(filepath.Join(folder, entry.Name())); {
		case !isJSON || entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case file.isLog:
			logs = append(logs, file)
		default:
			others = append(others, file)
		}
	}
	return logs, others, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// refuseOverwrite keeps an output from replacing an input.
func refuseOverwrite(out string, inputs ...string) error {
	target, err := os.Stat(out)
	for _, input := range inputs {
		if source, missing := os.Stat(input); errors.Join(err, missing) == nil && target.Mode().IsRegular() && os.SameFile(source, target) {
			return usageError(fmt.Errorf("the output would replace the file itself, %s", input))
		}
	}
	return nil
}

// writeWhole writes a file completely or not at all.
func writeWhole(path string, write func(io.Writer) error) error {
	draft, err := files.NewDraft(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	return draft.Commit()
}
