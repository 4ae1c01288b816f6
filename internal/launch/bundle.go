package launch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scrim/scrim/internal/botfile"
	"github.com/scrim/scrim/internal/files"
)

// Bundle is an archive of the files that another machine needs, to build and run a bot or a referee.
type Bundle struct {
	// Hash is the archive's SHA-256, and its name.
	Hash string
	// Main is the path within it of the bot's file, or of the referee's folder.
	Main  string
	Files int
	Bytes int64
	// Named lists the files that are in it only because others name them, and Withheld those that look like keys.
	Named, Withheld []string
}

func looksPrivate(path string) bool {
	return slices.ContainsFunc([]string{".env", ".env.*", ".netrc", ".npmrc", "*.pem", "id_rsa*", "id_ecdsa*", "id_ed25519*", "credentials", "credentials.json", "secrets.json", "secrets.*ml", "kaggle.json"}, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, strings.ToLower(filepath.Base(path)))
		return matches
	})
}

// writeBundle archives paths, from the deepest folder that holds them and root, in the folder into.
func writeBundle(into, root, main string, sources, named []string) (Bundle, error) {
	paths := slices.Compact(slices.Sorted(slices.Values(slices.Concat(sources, named))))
	for _, path := range paths {
		for !within(root, path) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	nameOf := func(path string) string {
		return filepath.ToSlash(filepath.Clean(relativeTo(root, []string{path})[0]))
	}
	bundle := Bundle{Main: nameOf(main)}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		if looksPrivate(path) {
			bundle.Withheld = append(bundle.Withheld, nameOf(path))
			return true
		}
		if slices.Contains(named, path) && !slices.Contains(sources, path) {
			bundle.Named = append(bundle.Named, nameOf(path))
		}
		return false
	})
	bundle.Files = len(paths)
	entries := make([]files.Entry, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return Bundle{}, err
		}
		// Tools such as make compare times, to decide whether an old binary among the sources is stale.
		entries[i] = files.Entry{Name: nameOf(path), Path: path, Mode: info.Mode().Perm(), Modified: info.ModTime()}
		bundle.Bytes += info.Size()
	}
	if bundle.Files > maxSourceFiles || bundle.Bytes > maxSourceBytes {
		return Bundle{}, errTooLarge
	}
	draft, err := files.NewDraftIn(into)
	if err != nil {
		return Bundle{}, err
	}
	defer draft.Discard()
	digest := sha256.New()
	if err := files.Archive(io.MultiWriter(draft, digest), false, entries); err != nil {
		return Bundle{}, err
	}
	bundle.Hash = fmt.Sprintf("%x", digest.Sum(nil))
	return bundle, draft.CommitAs(filepath.Join(into, bundle.Hash))
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Unbundle returns the path of a bundle's Main on this machine. It calls fetch only if the bundle is not here yet.
func (l Launcher) Unbundle(ctx context.Context, bundle Bundle, fetch func(ctx context.Context, hash string, to io.Writer) error) (string, error) {
	if len(bundle.Hash) != 2*sha256.Size || strings.Trim(bundle.Hash, "0123456789abcdef") != "" || !filepath.IsLocal(bundle.Main) {
		return "", errors.New("the bundle's name leads out of its folder")
	}
	out, err := l.cached(ctx, "", "", "bundle-"+bundle.Hash, func(out string) ([]string, error) {
		draft, err := files.NewDraftIn(filepath.Dir(out))
		if err != nil {
			return nil, err
		}
		defer draft.Discard()
		if err := fetch(ctx, bundle.Hash, draft); err != nil {
			return nil, err
		}
		return nil, withFile(draft.Name(), func(archive *os.File, _ os.FileInfo) error {
			return files.Extract(archive, out, maxSourceFiles, maxSourceBytes)
		})
	})
	if err != nil {
		return "", err
	}
	return filepath.Join(out, bundle.Main), nil
}

// Rebuild returns a bot of another machine as it plays here, given where its bundle's Main is.
func (l Launcher) Rebuild(ctx context.Context, bot Bot, main string) (Bot, error) {
	var here Bot
	var err error
	if l.Snapshot = true; filepath.Base(main) == botfile.Name {
		here, err = l.folderBot(ctx, filepath.Dir(main))
	} else {
		here, err = l.fileBot(ctx, main)
	}
	here.Name, here.Argument, here.Tuning = bot.Name, bot.Argument, bot.Tuning
	return here, err
}
