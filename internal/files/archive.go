package files

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Entry is a file of an archive: the one at Path or, without that, Content.
type Entry struct {
	Name, Path string
	Content    []byte
	Mode       fs.FileMode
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
		if zipped {
			header := &zip.FileHeader{Name: entry.Name, Method: zip.Deflate, Modified: time.Now()}
			header.SetMode(entry.Mode)
			to, err = zipper.CreateHeader(header)
		} else {
			err = tarrer.WriteHeader(&tar.Header{Name: entry.Name, Mode: int64(entry.Mode), Size: int64(len(entry.Content)), ModTime: time.Now()})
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
