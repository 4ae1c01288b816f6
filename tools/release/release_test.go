//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

// shell runs a script in a folder, and checks that its output matches a pattern.
func shell(t *testing.T, folder, script, pattern string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil || !regexp.MustCompile(pattern).Match(output) {
		t.Fatalf("%s\ngave %v, and should match %s:\n%s", script, err, pattern, output)
	}
	return string(output)
}

// blockOf returns the first block of code in a page that has a text in it.
func blockOf(t *testing.T, page, text string) string {
	t.Helper()
	for _, found := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if strings.Contains(found[1], text) {
			return found[1]
		}
	}
	t.Fatalf("no block has %q", text)
	return ""
}

func TestArchiveServesOutsideTheCheckout(t *testing.T) {
	root, err := filepath.Abs("../..")
	must(t, err)
	home := t.TempDir()
	// With the tests' own settings, nothing has to be compiled again.
	paths, err := builder{root: root}.release(filepath.Join(home, "dist"), []string{runtime.GOOS + "/" + runtime.GOARCH})
	must(t, err)
	if got, want := read(t, paths[1]), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, paths[0]))), filepath.Base(paths[0])); got != want {
		t.Errorf("the checksums are %q, want %q", got, want)
	}
	shell(t, home, "tar xzf dist/*.tar.gz; find . -name LICENSE", `licences/github.com/nats-io/nats.go/LICENSE`)
	installed := filepath.Join(home, strings.TrimSuffix(filepath.Base(paths[0]), ".tar.gz"))
	t.Setenv("PATH", installed+":"+os.Getenv("PATH"))

	t.Run("version and completion", func(t *testing.T) {
		shell(t, home, "scrim --version", `^scrim version \(?`+regexp.QuoteMeta(strings.Split(filepath.Base(installed), "_")[1]))
		for name, file := range map[string]string{"bash": "scrim.bash", "zsh": "_scrim", "fish": "scrim.fish", "powershell": "scrim.ps1"} {
			if shell(t, home, "scrim completion "+name, "__complete") != read(t, installed, "completions", file) {
				t.Errorf("%s is not what scrim prints", file)
			}
		}
	})
	t.Run("every game and its viewer", func(t *testing.T) {
		for _, g := range games.All() {
			options, err := g.Info().Resolve(nil, 1)
			must(t, err)
			seats := strings.Join(slices.Repeat([]string{"@random"}, options.Int(game.Players)), " ")
			shell(t, home, fmt.Sprintf("scrim play %s %s --seed 1 --replay %[1]s.scrim; scrim verify %[1]s.scrim", g.Info().Name, seats), `@random.* ok`)
			shell(t, home, fmt.Sprintf("scrim view %s.scrim --export %[1]s.html; cat %[1]s.html", g.Info().Name), `(?s)<script type="module".*</html>`)
		}
	})
	t.Run("an outside module follows the docs", func(t *testing.T) {
		page, module := read(t, installed, "docs/install.md"), filepath.Join(home, "mybot")
		must(t, os.Symlink(root, filepath.Join(home, "scrim")))
		must(t, os.MkdirAll(filepath.Join(module, "study"), 0o777))
		must(t, os.WriteFile(filepath.Join(module, "main.go"), []byte(blockOf(t, read(t, installed, "docs/bots.md"), "client.Main")), 0o666))
		must(t, os.WriteFile(filepath.Join(module, "study/main.go"), []byte(blockOf(t, page, "package main")), 0o666))
		t.Setenv("GOSUMDB", "off")
		shell(t, module, blockOf(t, page, "go mod init"), `main.go +\d+ +ok`)
		shell(t, module, "go run ./study", `^@potential wins with \d+ halite\n$`)
	})
}
