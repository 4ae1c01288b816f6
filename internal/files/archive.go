package files

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Entry is a file of an archive: the one at Path or, without that, Content.
type Entry struct {
	Name, Path string
	Content    []byte
	Mode       fs.FileMode
	// Modified is the present if it is zero.
	Modified time.Time
}

// Archive writes a zip file, or else a gzipped tar.
func Archive(w io.Writer, zipped bool, entries []Entry) error {
	zipper, packer := zip.NewWriter(w), gzip.NewWriter(w)
	tarrer := tar.NewWriter(packer)
	for _, entry := range entries {
		var err error
		if entry.Path != "" {
			if entry.Content, err = os.ReadFile(entry.Path); err != nil {
				return err
			}
		}
		var to io.Writer = tarrer
		if modified := cmp.Or(entry.Modified, time.Now()); zipped {
			header := &zip.FileHeader{Name: entry.Name, Method: zip.Deflate, Modified: modified}
			header.SetMode(entry.Mode)
			to, err = zipper.CreateHeader(header)
		} else {
			err = tarrer.WriteHeader(&tar.Header{Name: entry.Name, Mode: int64(entry.Mode), Size: int64(len(entry.Content)), ModTime: modified.Truncate(time.Second)})
		}
		if err == nil {
			_, err = to.Write(entry.Content)
		}
		if err != nil {
			return err
		}
	}
	if zipped {
		return zipper.Close()
	}
	return errors.Join(tarrer.Close(), packer.Close())
}

// Extract writes the plain files of a gzipped tar into a folder. It refuses links,
// names that lead out of the folder, and more files or bytes than are allowed.
func Extract(r io.Reader, folder string, mostFiles int, mostBytes int64) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	archive := tar.NewReader(unpacked)
	for count, size := 1, int64(0); ; count++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name):
			return fmt.Errorf("%q is not a plain file within the archive's folder", header.Name)
		case count > mostFiles || header.Size > mostBytes-size:
			return fmt.Errorf("the archive holds more than %d files or %d MiB", mostFiles, mostBytes>>20)
		}
		size += header.Size
		if err := extractFile(root, header, archive); err != nil {
			return err
		}
	}
}

func extractFile(root *os.Root, header *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(header.Name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close(), root.Chtimes(header.Name, header.ModTime, header.ModTime))
}
