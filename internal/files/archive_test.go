package files

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExtractGivesBackWhatWasArchived(t *testing.T) {
	var archive bytes.Buffer
	then, folder := time.Unix(1e9, 0), t.TempDir()
	if err := Archive(&archive, false, []Entry{{Name: "a/ü b", Content: []byte("text"), Mode: 0o755, Modified: then}}); err != nil {
		t.Fatal(err)
	}
	if err := Extract(&archive, folder, 1, 4); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(folder, "a/ü b"))
	if info, err := os.Stat(filepath.Join(folder, "a/ü b")); err != nil || string(text) != "text" || info.Mode()&0o100 == 0 || !info.ModTime().Equal(then) {
		t.Errorf("got %q, %v, %v", text, info, err)
	}
}

func TestExtractStaysInItsFolderAndItsLimits(t *testing.T) {
	above := t.TempDir()
	for _, c := range []struct {
		want    string
		headers []tar.Header
	}{
		{"not a plain file", []tar.Header{{Name: "../out"}}},
		{"not a plain file", []tar.Header{{Name: "a/../../out"}}},
		{"not a plain file", []tar.Header{{Name: filepath.Join(above, "out")}}},
		{"not a plain file", []tar.Header{{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}, {Name: "up/out"}}},
		{"not a plain file", []tar.Header{{Name: "up", Typeflag: tar.TypeLink, Linkname: "../out"}}},
		{"link", []tar.Header{{Name: "link/out"}}},
		{"more than 2 files", []tar.Header{{Name: "a"}, {Name: "b"}, {Name: "c"}}},
		{"more than 2 files or 1 MiB", []tar.Header{{Name: "huge", Size: 1 << 40}}},
	} {
		var archive bytes.Buffer
		packer := gzip.NewWriter(&archive)
		tarrer := tar.NewWriter(packer)
		for _, header := range c.headers {
			if err := tarrer.WriteHeader(&header); err != nil {
				t.Fatal(err)
			}
		}
		folder, err := os.MkdirTemp(above, "")
		if err != nil || packer.Close() != nil || os.Symlink(above, filepath.Join(folder, "link")) != nil {
			t.Fatal(err)
		}
		if err := Extract(&archive, folder, 2, 1<<20); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v, want %q", c.headers, err, c.want)
		}
		if _, err := os.Lstat(filepath.Join(above, "out")); err == nil {
			t.Fatalf("%+v wrote outside the folder", c.headers)
		}
	}
}
