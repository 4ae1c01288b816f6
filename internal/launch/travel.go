package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/scrim/scrim/internal/botfile"
)

// CheckTravel refuses a bot that no other machine could play, whatever its files are.
func (b *Bot) CheckTravel() error {
	if b.Builtin == "" && b.Build == "" {
		return NotFoundError{fmt.Errorf("%s cannot travel to a worker: %w", b.Name, errCommand)}
	}
	return nil
}

// BundleBot writes into a folder the bundle of a snapshot. That holds sources, since a worker may be another kind of machine.
func (l Launcher) BundleBot(ctx context.Context, bot Bot, into string) (Bundle, error) {
	if err := bot.CheckTravel(); err != nil {
		return Bundle{}, err
	}
	bundler := l.bundleCopied
	if bot.Dir != bot.Build {
		bundler = l.bundleCompiled
	}
	bundle, err := bundler(ctx, bot, into)
	if err != nil {
		return Bundle{}, fmt.Errorf("%s cannot travel to a worker: %w", bot.Name, err)
	}
	return bundle, nil
}

func (l Launcher) bundleCopied(ctx context.Context, bot Bot, into string) (Bundle, error) {
	// A copy that has been built is full of this machine's binaries, so it serves only if the sources have been edited since.
	if folder := filepath.Dir(bot.Source); bot.Source != "" {
		sources, err := l.sourcesOf(ctx, folder, botfile.Name)
		if err == nil {
			bundle, err := writeBundle(into, folder, bot.Source, sources, nil)
			if key, _ := fingerprint(folder, sources, nil); key == filepath.Base(bot.Build) {
				return bundle, err
			}
		}
	}
	sources, err := filesOfCopy(bot.Build)
	if err != nil {
		return Bundle{}, err
	}
	main := filepath.Join(bot.Build, botfile.Name)
	if bot.Script == "" {
		main = bot.Words[len(bot.Words)-1]
	}
	return writeBundle(into, bot.Build, main, sources, l.namedBy(sources, bot.Script, bot.Build))
}

func (l Launcher) bundleCompiled(ctx context.Context, bot Bot, into string) (Bundle, error) {
	edited := errors.New("its sources have changed since the run began, and only the program was kept; put them back, or start a new run")
	plan := compilerFor(strings.ToLower(filepath.Ext(bot.Source)))
	if _, err := os.Stat(bot.Source); err != nil || plan == nil {
		return Bundle{}, edited
	}
	r, err := plan(ctx, bot.Source)
	if err != nil {
		return Bundle{}, err
	}
	// It runs in its folder, and may read what lies there.
	sources, err := l.sourcesOf(ctx, bot.Dir, filepath.Base(bot.Source))
	if err != nil {
		return Bundle{}, err
	}
	found, _ := stampedInputs(bot.Build, bot.Dir)
	inputs, err := travelling(bot.Dir, slices.Concat(r.inputs, found))
	if err != nil {
		return Bundle{}, err
	}
	bundle, err := writeBundle(into, inFolder(r.root, bot.Dir), bot.Source, append(sources, inputs...), l.namedBy(inputs, "", bot.Dir))
	key, _ := r.key(bot.Dir)
	if _, current := stampedInputs(bot.Build, bot.Dir); !current || key != filepath.Base(bot.Build) {
		return Bundle{}, edited
	}
	return bundle, err
}

// travelling returns a compiler's inputs as another machine needs them. Go there fetches modules itself, and may pick other files of a package.
func travelling(folder string, inputs []string) (paths []string, err error) {
	absolute := regexp.MustCompile(`=>\s*"?(/[^\s"]*)`)
	packages := map[string]bool{}
	for i, name := range relativeTo(folder, inputs) {
		path := filepath.Clean(inFolder(inputs[i], folder))
		beside := filepath.Dir(path)
		switch {
		case strings.Contains(name, "@v"):
			continue
		case filepath.Base(path) == "go.mod":
			text, _ := os.ReadFile(path)
			if found := absolute.FindSubmatch(text); found != nil {
				return nil, fmt.Errorf("%s replaces a module with %s, which is only on this machine; make that path relative", path, found[1])
			}
			paths = append(paths, FilesIn("go.sum vendor/modules.txt", beside)...)
		case filepath.Ext(path) == ".go" && !packages[beside]:
			packages[beside] = true
			entries, _ := os.ReadDir(beside)
			for _, entry := range entries {
				if slices.Contains([]string{".go", ".s"}, filepath.Ext(entry.Name())) && !strings.HasSuffix(entry.Name(), "_test.go") {
					paths = append(paths, filepath.Join(beside, entry.Name()))
				}
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// BundleProgram writes into a folder the bundle of a command that runs in another, such as a referee's.
func (l Launcher) BundleProgram(ctx context.Context, folder, command, into string) (Bundle, error) {
	sources, err := l.sourcesOf(ctx, folder, ".gitignore") // in place of a main file
	if err != nil {
		return Bundle{}, err
	}
	return writeBundle(into, folder, folder, sources, l.namedBy(sources, command, folder))
}
