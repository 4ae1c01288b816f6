package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/scrim/scrim/internal/proc"
	"github.com/scrim/scrim/internal/term"
)

// unusedFor is how long a build is kept after its last use.
const unusedFor = 14 * 24 * time.Hour

var errEdited = errors.New("its sources changed during the build; try again")

// buildFolder builds a copy of a bot's sources, and returns the copy.
func (l Launcher) buildFolder(ctx context.Context, folder, build string) (string, error) {
	sources, err := l.sourcesOf(ctx, folder)
	if err != nil {
		return "", err
	}
	key, err := fingerprint(folder, sources, nil)
	if err != nil {
		return "", err
	}
	return l.cached(ctx, folder, folder, key, func(out string) ([]string, error) {
		copies, err := copyFiles(folder, sources, out)
		if err != nil {
			return nil, err
		}
		if copied, err := fingerprint(out, copies, nil); err != nil || copied != key {
			return nil, errEdited
		}
		if err := runBuild(ctx, proc.Command{Args: []string{"/bin/sh", "-ec", build}, Dir: out}); err != nil {
			return nil, fmt.Errorf("%w\n(it ran in a copy of the folder, without the files that git ignores)", err)
		}
		return nil, nil
	})
}

// cached returns the folder of the build with that key, after making it if there is none.
// A build may return inputs, within folder, that the key did not cover. It is made again when they change.
func (l Launcher) cached(ctx context.Context, source, folder, key string, build func(out string) (inputs []string, err error)) (string, error) {
	builds, err := l.buildsFolder()
	if err != nil {
		return "", err
	}
	out := filepath.Join(builds, key)
	unlock, err := proc.Lock(ctx, out+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	// A build is made in its final place, since tools write that path into what they make. The stamp says that it finished.
	stamp := out + ".built"
	if text, err := os.ReadFile(stamp); err == nil {
		_, missing := os.Stat(out)
		if current, err := stampFor(folder, strings.Split(string(text), "\n")[1:]); err == nil && missing == nil && current == string(text) {
			return out, os.Chtimes(stamp, time.Now(), time.Now())
		}
	}
	_, _ = fmt.Fprintf(l.Progress, "building %s\n", term.Line(source))
	if err := errors.Join(os.RemoveAll(stamp), os.RemoveAll(out), os.Mkdir(out, 0o777)); err != nil {
		return "", err
	}
	var text string
	inputs, err := build(out)
	if err == nil {
		text, err = stampFor(folder, inputs)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(out))
	}
	dropUnused(builds)
	return out, os.WriteFile(stamp, []byte(text), 0o666)
}

// stampFor returns the fingerprint of inputs and then their names, one a line.
func stampFor(folder string, inputs []string) (string, error) {
	paths := make([]string, len(inputs))
	for i, input := range inputs {
		paths[i] = inFolder(input, folder)
	}
	key, err := fingerprint(folder, paths, nil)
	return strings.Join(append([]string{key}, inputs...), "\n"), err
}

func (l Launcher) buildsFolder() (string, error) {
	builds, err := filepath.Abs(filepath.Join(l.Dir, "builds"))
	if err != nil {
		return "", err
	}
	// A folder that holds the user's own files must not be hidden from git.
	ignored := builds
	if entries, _ := os.ReadDir(l.Dir); len(entries) == 0 {
		ignored = l.Dir
	}
	if err := os.MkdirAll(builds, 0o777); err != nil {
		return "", err
	}
	return builds, os.WriteFile(filepath.Join(ignored, ".gitignore"), []byte("*\n"), 0o666)
}

func dropUnused(builds string) {
	entries, _ := os.ReadDir(builds)
	for _, entry := range entries {
		key, isStamp := strings.CutSuffix(entry.Name(), ".built")
		if info, err := entry.Info(); err == nil && isStamp && key != "" && time.Since(info.ModTime()) > unusedFor {
			for _, ending := range []string{".built", "", ".lock"} {
				_ = os.RemoveAll(filepath.Join(builds, key+ending)) // what stays only takes up room
			}
		}
	}
}

func runBuild(ctx context.Context, command proc.Command) error { return runTool(ctx, command, nil) }

// runTool runs one step of a build. Its stdout goes to result, if set; all other output is shown if it fails.
func runTool(ctx context.Context, command proc.Command, result io.Writer) error {
	if err := findProgram(command.Args[0], command.Dir); err != nil {
		return fmt.Errorf("building it needs %s, which is not installed", command.Args[0])
	}
	var output excerpt
	if result == nil {
		result = &output
	}
	if err := proc.Run(ctx, command, result, &output); err != nil {
		return fmt.Errorf("the build failed: %w\n%s", err, strings.TrimRight(output.String(), "\n"))
	}
	return nil
}

// excerpt keeps the start of a tool's output, where compilers put the cause, and the end, where build tools do.
type excerpt struct {
	head, tail []byte
	skipped    int
}

func (e *excerpt) Write(text []byte) (int, error) {
	const partBytes = 4 << 10
	room := min(len(text), partBytes-len(e.head))
	e.head, e.tail = append(e.head, text[:room]...), append(e.tail, text[room:]...)
	if excess := len(e.tail) - partBytes; excess > 0 {
		e.tail, e.skipped = append(e.tail[:0], e.tail[excess:]...), e.skipped+excess
	}
	return len(text), nil
}

func (e *excerpt) String() string {
	if e.skipped == 0 {
		return string(e.head) + string(e.tail)
	}
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", e.head, e.skipped, e.tail)
}
