package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/kits"
)

func newNew() *cobra.Command {
	var language string
	command := &cobra.Command{
		Use:     "new GAME [FOLDER]",
		Short:   "Write a starter bot",
		Long:    "Write a small working bot, with a bot.yaml, a parameter to tune and a debug layer, into FOLDER (default mybot).",
		Example: "  scrim new kart --lang java\n  scrim new halite . --lang go",
		Args:    needs(1, 2, "a game and optionally a folder, as in: scrim new kart --lang python"),
		RunE: func(command *cobra.Command, arguments []string) error {
			g, err := games.Find(arguments[0])
			if err != nil {
				return usageError(err)
			}
			name, folder := g.Info().Name, filepath.Clean(append(arguments, "mybot")[1])
			starter, err := kits.Starter(name, language)
			if err != nil {
				return usageError(err)
			}
			if err := writeStarter(folder, starter); err != nil {
				return err
			}
			// With a slash, no folder is taken for a built-in bot, a label or a flag.
			if !filepath.IsAbs(folder) && folder != "." {
				folder = "./" + folder
			}
			bot, err := syntax.Quote(folder, syntax.LangBash)
			out := &report{to: command.OutOrStdout(), err: err}
			out.printf("Wrote a %s bot for %s to %s. Its README.md has the rules. Next:\n\n", strings.ToLower(language), g.Info().Title, bot)
			out.printf("  scrim play %[1]s %[2]s @random --view\n  scrim compare %[1]s %[2]s @random\n  scrim tune %[1]s %[2]s\n", name, bot)
			return out.err
		},
	}
	command.Flags().StringVar(&language, "lang", "python", "the bot's `LANGUAGE`: go, python or, for some games, java")
	return command
}

// writeStarter writes nothing if any of the files is there already.
func writeStarter(folder string, starter []files.Entry) error {
	for _, file := range starter {
		if _, err := os.Lstat(filepath.Join(folder, file.Name)); err == nil {
			return fmt.Errorf("%s exists; name another folder after the game", filepath.Join(folder, file.Name))
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var err error
	for _, file := range starter {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, file.Name), file.Content, file.Mode))
	}
	return err
}
