package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/internal/contest"
)

func newKeys() *cobra.Command {
	var dir string
	count := number{value: 1, low: 1, high: contest.MaxKeys}
	command := &cobra.Command{
		Use:     "keys",
		Short:   "Make keys for a contest's teams",
		Long:    "Make keys for a contest's teams, one a line, whether or not the server is running.\nOnly their hashes are kept, so they cannot be shown again.",
		Example: "  scrim keys --count 20 > keys.txt",
		Args:    needs(0, 0, "no arguments, as in: scrim keys --count 20"),
		RunE: func(command *cobra.Command, _ []string) error {
			ledger, err := contest.OpenLedger(command.Context(), dir)
			if err != nil {
				return err
			}
			defer func() { _ = ledger.Close() }()
			keys, err := ledger.NewKeys(int(count.value))
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(keys, "\n"))
			}
			return err
		},
	}
	command.Flags().Var(&count, "count", "how many (default 1)")
	contestDirFlag(command, &dir)
	return command
}

func contestDirFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "dir", defaultDir, "keep the contest in `DIR`")
}
