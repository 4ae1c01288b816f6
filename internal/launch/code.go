package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// CodeOf returns the programs that a command names, and what they import from beside them.
// Other files are left out, since the command may write them, and its folder may hold bots too.
func CodeOf(command, folder string) []string {
	var paths []string
	add := func(path string) {
		info, err := os.Stat(path)
		extension := strings.ToLower(filepath.Ext(path))
		if err == nil && info.Mode().IsRegular() && !slices.Contains(paths, path) &&
			(extension == ".class" || extension == "" && info.Mode()&0o100 != 0 || interpreterFor(extension) != nil || compilerFor(extension) != nil) {
			paths = append(paths, path)
		}
	}
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'=:;&|()", r) }) {
		path := inFolder(word, folder)
		if add(path); filepath.IsLocal(word) && strings.Contains(command, "java") {
			classes, _ := sourcesUnder(path, ".class") // a folder too large to walk is no class path
			for _, class := range classes {
				add(class)
			}
		}
	}
	imports, names := regexp.MustCompile(`(?m)^\s*(?:import|from|source|use|\.) .*|\brequire.*`), regexp.MustCompile(`[\w./-]+`)
	for i := 0; i < len(paths); i++ {
		beside, extension := filepath.Dir(paths[i]), filepath.Ext(paths[i])
		text, _ := os.ReadFile(paths[i])
		if slices.Contains(text, 0) {
			continue
		}
		for _, name := range names.FindAllString(strings.Join(imports.FindAllString(string(text), -1), " "), -1) {
			for _, spelling := range []string{name, name + extension, strings.ReplaceAll(name, ".", "/") + extension} {
				add(filepath.Join(beside, spelling))
			}
		}
	}
	return paths
}

// Code is the programs of a command that runs where it lies, and so must not be edited meanwhile.
type Code struct {
	folder string
	paths  []string

	mutex       sync.Mutex
	stamp, hash string
}

// NewCode finds them with [CodeOf].
func NewCode(command, folder string) *Code {
	return &Code{folder: folder, paths: CodeOf(command, folder)}
}

// Hash is that of the files as they are now. It reads them only if their sizes or times have changed.
func (c *Code) Hash() (string, error) {
	var stamp strings.Builder
	for _, path := range c.paths {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintln(&stamp, info.Size(), info.ModTime().UnixNano())
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.hash == "" || c.stamp != stamp.String() {
		hash, err := fingerprint(c.folder, c.paths, nil)
		if err != nil {
			return "", err
		}
		c.stamp, c.hash = stamp.String(), hash
	}
	return c.hash, nil
}

func (c *Code) String() string {
	return strings.Join(relativeTo(c.folder, c.paths[:min(len(c.paths), 8)]), ", ")
}
