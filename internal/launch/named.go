package launch

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// FilesIn returns the files that the words of a command name, when it runs in a folder.
func FilesIn(command, folder string) (paths []string) {
	for word := range strings.FieldsSeq(command) {
		path := inFolder(strings.Trim(word, `"'`), folder)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// namedBy returns the other files in a folder that sources or a command name, even if git ignores them.
// They are data, such as a model's weights, without which a bot might play worse and never say so.
func (l Launcher) namedBy(sources []string, command, folder string) []string {
	const mostTextBytes = 4 << 20
	named, isSource := map[string]bool{}, map[string]bool{}
	endsName := func(r rune) bool {
		return r != '.' && r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	for _, path := range sources {
		isSource[path] = true
		if info, err := os.Stat(path); err != nil || info.Size() > mostTextBytes || isProse(info.Name()) {
			continue
		}
		if text, _ := os.ReadFile(path); !slices.Contains(text, 0) {
			for word := range bytes.FieldsFuncSeq(text, endsName) {
				if dot := bytes.LastIndexByte(word, '.'); dot > 0 && dot < len(word)-1 && unicode.IsLetter(rune(word[dot+1])) {
					named[string(word)] = true
				}
			}
		}
	}
	walker := sourceWalker{wanted: func(name string) bool { return named[name] && !isLeftBehind(name) }}
	walker.skip(append(l.dataFolders(), filepath.Join(folder, "node_modules"), filepath.Join(folder, ".venv"), filepath.Join(folder, "venv"))...)
	_ = walker.walk(folder) // it gives up in a huge folder of ignored files, which is no fault of the bot
	// What a command names by its whole path is installed, and no part of the bot.
	relative := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return filepath.IsAbs(strings.Trim(word, `"'`)) })
	return slices.DeleteFunc(append(walker.paths, FilesIn(strings.Join(relative, " "), folder)...), func(path string) bool { return isSource[path] })
}

// isProse is true of files that may mention a name without the bot's needing it.
func isProse(name string) bool {
	name = strings.ToLower(name)
	return name[0] == '.' || strings.HasPrefix(name, "readme") || slices.Contains([]string{".md", ".rst", ".txt", ".html", ".ipynb"}, filepath.Ext(name))
}

// noteData makes a snapshot's identity cover the data that it reads from its author's folder.
func (l Launcher) noteData(ctx context.Context, bot *Bot) error {
	data, err := l.dataOf(ctx, bot)
	if len(data) > 0 {
		bot.Data, err = fingerprint(bot.Dir, data, nil)
	}
	return err
}

// dataOf returns the files that a snapshot's sources name, but that are not in its copy or build.
func (l Launcher) dataOf(ctx context.Context, bot *Bot) (data []string, err error) {
	var sources []string
	if plan := compilerFor(strings.ToLower(filepath.Ext(bot.Source))); plan != nil {
		var r recipe
		r, err = plan(ctx, bot.Source)
		sources = r.inputs
	} else if bot.Build != "" && bot.Source == "" {
		sources, err = filesOfCopy(bot.Build)
	}
	if err != nil || sources == nil {
		return nil, err
	}
	return l.namedBy(sources, bot.Script, bot.Dir), nil
}

func filesOfCopy(folder string) (paths []string, err error) {
	entries, err := entriesOf(folder)
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	return paths, err
}
