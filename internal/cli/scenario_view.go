package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/games/rocket/logdiff"
	"github.com/scrim/scrim/internal/viewer"
)

func newScenarioView() *cobra.Command {
	var config viewer.Config
	command := &cobra.Command{
		Use:     "view LOG [LOG]",
		Short:   "Watch a log, or two overlaid, in the browser",
		Example: "  scrim scenario view jump.log.json real.log.json",
		Args:    needs(1, 2, "one log, or two to overlay"),
	}
	command.Flags().StringVar(&config.Address, "addr", "", "listen on `HOST:PORT` (default loopback)")
	export := command.Flags().String("export", "", "write one self-contained HTML `FILE`, and exit")
	forms, opener := eulerFlag(command), newBrowserFlag(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		logs, err := readLogs(paths, forms)
		if err != nil {
			return err
		}
		names := []string{filepath.Base(paths[0]), filepath.Base(paths[len(paths)-1])}[:len(paths)]
		if len(names) == 2 && names[0] == names[1] {
			names = paths
		}
		reel := viewer.NewReel(false)
		err = logdiff.Show(reel, names, logs)
		if reel.Close(err); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(paths, " and "), err)
		}
		if *export != "" {
			if err := refuseOverwrite(*export, paths...); err != nil {
				return err
			}
			return writeWhole(*export, reel.Export)
		}
		config.Match, config.Name, config.Dir = reel, strings.Join(names, " and "), defaultDir
		return stoppable(func(ctx context.Context) error { return opener.showUntilInterrupted(ctx, command, config) })
	}
	return command
}
