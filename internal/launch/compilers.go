package launch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/scrim/scrim/internal/proc"
)

// recipe is how to build one source file, which stays where it is.
type recipe struct {
	// inputs lists every file that the build reads, apart from the compiler's own.
	inputs []string
	// build runs in the source's folder, and run anywhere. Both are given the folder for what is built.
	build, run func(out string) []string
	env        []string
}

// compiler makes the recipe for a main file.
type compiler func(ctx context.Context, main string) (recipe, error)

func compilerFor(extension string) compiler {
	switch extension {
	case ".cpp", ".cc", ".cxx":
		return cFamily([]string{"c++", "-std=gnu++17", "-pthread"}, ".cpp", ".cc", ".cxx")
	case ".c":
		return cFamily([]string{"cc"}, ".c")
	case ".go":
		return goRecipe
	case ".java":
		return javaRecipe
	case ".rs":
		return rustRecipe
	}
	return nil
}

func (l Launcher) compile(ctx context.Context, plan compiler, main string) (run []string, err error) {
	r, err := plan(ctx, main)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(main)
	key, err := fingerprint(folder, r.inputs, slices.Concat(r.build(""), r.env))
	if err != nil {
		return nil, err
	}
	out, err := l.cached(ctx, main, key, func(out string) error {
		if err := runBuild(ctx, proc.Command{Args: r.build(out), Dir: folder, Env: r.env}); err != nil {
			return err
		}
		if after, err := fingerprint(folder, r.inputs, slices.Concat(r.build(""), r.env)); err != nil || after != key {
			return errEdited
		}
		return nil
	})
	return r.run(out), err
}

func binaryIn(out string) []string { return []string{filepath.Join(out, "bot")} }

// cFamily follows the main file's includes, and also compiles the source that
// lies beside each header. That builds a starter kit, and leaves out other bots
// in the same folder.
func cFamily(command []string, extensions ...string) compiler {
	return func(_ context.Context, main string) (recipe, error) {
		folder := filepath.Dir(main)
		directive := regexp.MustCompile(`(?m)^\x{feff}?\s*#\s*include\s*["<]([^">\n]+)[">]`)
		inputs, included := []string{main}, map[string]bool{}
		reach := func(path string) bool {
			info, err := os.Stat(path)
			if found := err == nil && info.Mode().IsRegular(); !found {
				return false
			}
			if !slices.Contains(inputs, path) {
				inputs = append(inputs, path)
			}
			return true
		}
		for i := 0; i < len(inputs); i++ {
			text, err := os.ReadFile(inputs[i])
			if err != nil {
				return recipe{}, err
			}
			for _, found := range directive.FindAllSubmatch(text, -1) {
				header := inFolder(string(found[1]), filepath.Dir(inputs[i]))
				if !reach(header) {
					if header = inFolder(string(found[1]), folder); !reach(header) {
						continue
					}
				}
				included[header] = true
				for _, extension := range extensions {
					reach(strings.TrimSuffix(header, filepath.Ext(header)) + extension)
				}
			}
		}
		units := slices.DeleteFunc(slices.Clone(inputs), func(path string) bool {
			return path != main && (included[path] || !slices.Contains(extensions, filepath.Ext(path)))
		})
		return recipe{inputs: inputs, run: binaryIn, build: func(out string) []string {
			return slices.Concat(command, []string{"-O2", "-g", "-I.", "-o"}, binaryIn(out), relativeTo(folder, units), []string{"-lm"})
		}}, nil
	}
}

// goRecipe builds the main file with those beside it that are not programs of their own.
func goRecipe(ctx context.Context, main string) (recipe, error) {
	folder := filepath.Dir(main)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return recipe{}, err
	}
	units := []string{"./" + filepath.Base(main)}
	inMain, isProgram := regexp.MustCompile(`(?m)^package main\b`), regexp.MustCompile(`(?m)^func main\(|^//go:build `)
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name == filepath.Base(main) {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(folder, name)); err == nil && inMain.Match(text) && !isProgram.Match(text) {
			units = append(units, "./"+name)
		}
	}
	// Outside a module this allows the relative imports of the official kits.
	r := recipe{env: []string{"GO111MODULE=auto"}, run: binaryIn, build: func(out string) []string {
		return slices.Concat([]string{"go", "build", "-o"}, binaryIn(out), units)
	}}
	const listFiles = `{{if not .Standard}}{{$dir := .Dir}}` +
		`{{range .GoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{range .CgoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}` +
		`{{range .CFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{range .HFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}` +
		`{{range .SFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	var listing strings.Builder
	err = runTool(ctx, proc.Command{Args: append([]string{"go", "list", "-deps", "-f", listFiles}, units...), Dir: folder, Env: r.env}, &listing)
	r.inputs = strings.FieldsFunc(listing.String(), func(r rune) bool { return r == '\n' })
	return r, err
}

func javaRecipe(_ context.Context, main string) (recipe, error) {
	text, err := os.ReadFile(main)
	if err != nil {
		return recipe{}, err
	}
	root, class := filepath.Dir(main), strings.TrimSuffix(filepath.Base(main), filepath.Ext(main))
	if found := regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)\s*;`).FindSubmatch(text); found != nil {
		class = string(found[1]) + "." + class
		root = strings.TrimSuffix(root, filepath.FromSlash("/"+strings.ReplaceAll(string(found[1]), ".", "/")))
	}
	inputs, err := sourcesUnder(root, ".java")
	sourcePath := relativeTo(filepath.Dir(main), []string{root})[0]
	return recipe{
		inputs: append(inputs, main),
		build: func(out string) []string {
			// With the class path set to the empty output, a stale class beside a source is never used.
			return []string{"javac", "-g", "-encoding", "UTF-8", "-cp", out, "-sourcepath", sourcePath, "-d", out, "./" + filepath.Base(main)}
		},
		run: func(out string) []string { return []string{"java", "-cp", out, class} },
	}, err
}

func rustRecipe(_ context.Context, main string) (recipe, error) {
	if _, err := os.Stat(filepath.Join(filepath.Dir(main), "..", "Cargo.toml")); err == nil && filepath.Base(filepath.Dir(main)) == "src" {
		return recipe{}, fmt.Errorf("it is part of a Cargo project; give that folder a bot.yaml with `build: cargo build --release`")
	}
	inputs, err := sourcesUnder(filepath.Dir(main), ".rs")
	return recipe{inputs: append(inputs, main), run: binaryIn, build: func(out string) []string {
		return slices.Concat([]string{"rustc", "--edition=2021", "-O", "-o"}, binaryIn(out), []string{"./" + filepath.Base(main)})
	}}, err
}

// relativeTo keeps the folder out of a fingerprint, and a name from being read as a flag.
func relativeTo(folder string, paths []string) []string {
	relative := make([]string, len(paths))
	for i, path := range paths {
		if relative[i] = path; filepath.IsAbs(path) {
			if within, err := filepath.Rel(folder, path); err == nil {
				relative[i] = "./" + within
			}
		}
	}
	return relative
}
