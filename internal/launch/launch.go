// Package launch goes from a bot as the user names it to one that can be seated:
// it finds the bot, checks it, and builds it if need be.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/botfile"
	"github.com/scrim/scrim/internal/proc"
)

// Launcher prepares bots for one game.
type Launcher struct {
	Game games.Game
	// Dir is the folder for stored data, in which builds are kept.
	Dir string
	// Progress is told when a build starts.
	Progress io.Writer
	// Pythons, if set, lists the programs to try for a .py file.
	Pythons []string
	// Installer, if set, names a script that is run first if it lies beside a bot's file.
	Installer string
}

// Bot is ready to play any number of matches.
type Bot struct {
	// Name is the bot's label or, without one, the bot as it was typed.
	Name    string
	Builtin string
	Tuning  botfile.Tuning
	// Remote is set for the seat remote or remote:KEY, whose bot someone starts by hand.
	Remote *games.Remote
	// command is nil unless the bot is a program.
	command func(game.Values) proc.Command
}

// Player returns the bot as it plays a match with these options.
func (b Bot) Player(options game.Options) games.Player {
	player := games.Player{Name: b.Name, Builtin: b.Builtin, Remote: b.Remote, Params: b.Tuning.For(options)}
	if b.command != nil {
		player.Program = new(b.command(player.Params))
	}
	return player
}

// NotFoundError says that an argument names no bot at all, as opposed to one that is broken.
type NotFoundError struct{ error }

// Prepare takes a bot in any of its forms, optionally labelled as NAME=BOT.
func (l Launcher) Prepare(ctx context.Context, argument string) (Bot, error) {
	name, form := splitLabel(argument)
	bot, err := l.prepare(ctx, form)
	if err != nil {
		return Bot{}, fmt.Errorf("bot %q: %w", argument, err)
	}
	bot.Name = name
	if bot.Remote != nil && name == form {
		bot.Name = "remote" // the key stays out of results and replays
	}
	return bot, nil
}

func splitLabel(argument string) (name, form string) {
	const labelCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	label, form, labelled := strings.Cut(argument, "=")
	if _, err := os.Stat(argument); err == nil || !labelled || label == "" || strings.Trim(label, labelCharacters) != "" {
		return argument, argument
	}
	return label, form
}

func (l Launcher) prepare(ctx context.Context, form string) (Bot, error) {
	if strings.HasPrefix(form, "@") {
		return l.Builtin(form)
	}
	if word, key, _ := strings.Cut(form, ":"); word == "remote" {
		return Bot{Remote: &games.Remote{Key: key}}, nil
	}
	if strings.HasPrefix(form, "git:") {
		return Bot{}, NotFoundError{errors.New("git: bots are not supported; check the revision out with `git worktree add`, and name that folder")}
	}
	path, err := expandHome(form)
	if err != nil {
		return Bot{}, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return Bot{}, err
	case err != nil:
		return l.commandBot(form)
	}
	if path, err = filepath.Abs(path); err != nil {
		return Bot{}, err
	}
	switch {
	case info.IsDir():
		return l.folderBot(ctx, path)
	case filepath.Base(path) == botfile.Name:
		return l.folderBot(ctx, filepath.Dir(path))
	}
	return l.fileBot(ctx, path)
}

// expandHome does for a labelled path what shells do only for a bare one.
func expandHome(form string) (string, error) {
	rest, atHome := strings.CutPrefix(form, "~/")
	if !atHome {
		return form, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

// Builtin takes @NAME or @NAME:FILE.
func (l Launcher) Builtin(form string) (Bot, error) {
	name, path, tuned := strings.Cut(strings.TrimPrefix(form, "@"), ":")
	builtin, err := l.Game.Bot(name)
	if err != nil {
		return Bot{}, NotFoundError{err}
	}
	bot := Bot{Name: form, Builtin: builtin.Name}
	if !tuned {
		return bot, nil
	}
	if path, err = expandHome(path); err == nil {
		bot.Tuning, err = botfile.ReadParams(path, l.Game.Info(), builtin.Params)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = NotFoundError{err}
	}
	return bot, err
}

func (l Launcher) commandBot(text string) (Bot, error) {
	command, err := checkedCommand(text, "")
	if err != nil {
		if _, unknown := l.Game.Bot(text); unknown == nil {
			err = fmt.Errorf("%w; the built-in bot is @%s", err, text)
		}
		return Bot{}, NotFoundError{err}
	}
	return fixed(command), nil
}

func fixed(command proc.Command) Bot {
	return Bot{command: func(game.Values) proc.Command { return command }}
}

func (l Launcher) folderBot(ctx context.Context, folder string) (Bot, error) {
	file, err := botfile.ReadBot(filepath.Join(folder, botfile.Name), l.Game.Info())
	if errors.Is(err, fs.ErrNotExist) {
		return Bot{}, NotFoundError{fmt.Errorf("the folder has no %s; add one, or name the bot's main file", botfile.Name)}
	}
	if err != nil {
		return Bot{}, err
	}
	if file.Build != "" {
		if folder, err = l.buildFolder(ctx, folder, file.Build); err != nil {
			return Bot{}, err
		}
	}
	if _, err := checkedCommand(file.Command(file.Values), folder); err != nil {
		return Bot{}, fmt.Errorf("run in %s: %w", botfile.Name, err)
	}
	return Bot{Tuning: file.Tuning, command: func(values game.Values) proc.Command {
		return Shell(file.Command(values), folder)
	}}, nil
}
