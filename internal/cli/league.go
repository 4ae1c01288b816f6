package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/lab"
	"github.com/scrim/scrim/internal/stats"
)

func newLeague() *cobra.Command {
	var flags labFlags
	command := &cobra.Command{
		Use:   "league GAME BOT...",
		Short: "Rate several bots",
		Long: "Rate bots on all their games at once, playing the most informative matches first.\n" +
			"Games from earlier leagues count for the bots that have not changed since.\n\n" + botForms,
		Example: "  scrim league halite v1=git:v1 v2=git:v2 now=. @potential",
		Args:    needs(3, stats.MaxBots+1, fmt.Sprintf("a game and 2 to %d bots", stats.MaxBots)),
	}
	flags.addTo(command, "new games to play (default 100 for each bot)")
	anchor := command.Flags().String("anchor", "", "rate the bot with this `NAME` 0 (default the mean of all)")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		return flags.league(command, arguments[0], arguments[1:], *anchor)
	}
	return command
}

func (f *labFlags) league(command *cobra.Command, gameName string, bots []string, anchor string) error {
	const gamesPerBot = 100
	return f.start(command, lab.League, gameName, bots, len(bots), func(spec *lab.Spec) error {
		spec.Games = cmp.Or(spec.Games, gamesPerBot*len(bots))
		var names []string
		for _, bot := range spec.Bots {
			names = append(names, bot.Name)
		}
		if spec.Anchor = slices.Index(names, anchor); spec.Anchor < 0 && anchor != "" {
			return fmt.Errorf("--anchor: no bot is named %q%s", anchor, game.Suggest(anchor, names...))
		}
		return nil
	})
}
