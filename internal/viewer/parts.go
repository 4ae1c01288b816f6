package viewer

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"

	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/internal/web"
)

// chunkTurns is how many turns of a layer the player fetches at once. Its drawings.js has the same number.
const chunkTurns = 16

const turnsType = "application/x-ndjson"

// ServeHTTP serves what the player asks for. Route to it with a pattern that ends in /{part...}.
func (r *Reel) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var layer, chunk int
	part := request.PathValue("part")
	_, notDrawings := fmt.Sscanf(part, "layers/%d/%d", &layer, &chunk)
	switch {
	case part == "turns":
		r.stream(request.Context(), w)
	case part == "export":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Disposition", `attachment; filename="match.html"`)
		_ = r.Export(w) // the browser has gone
	case notDrawings == nil:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(r.chunk(layer, chunk))
	default:
		http.NotFound(w, request)
	}
}

// stream sends all lines, and then each as it comes.
func (r *Reel) stream(ctx context.Context, w http.ResponseWriter) {
	w.Header().Set("Content-Type", turnsType)
	var lines transcript
	for sent, ended := -1, false; !ended; sent = lines.length {
		err := r.await(ctx, func() (bool, error) {
			lines, ended = r.lines, r.ended
			return lines.length > sent || ended, nil
		})
		if err == nil && sent < 0 && r.live && !ended {
			err = jsonx.WriteLine(w, line{Live: true})
		}
		if err != nil || lines.writeFrom(w, max(sent, 0)) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
	}
}

// ServeZipped serves the turns for a slow network. It waits until the reel is closed, and compresses them once for all.
func (r *Reel) ServeZipped(w http.ResponseWriter, request *http.Request) {
	if _ = r.Closed(request.Context()); request.Context().Err() != nil {
		return
	}
	r.zipping.Do(func() {
		var zipped bytes.Buffer
		packer := gzip.NewWriter(&zipped)
		_, _ = r.lines.writeFrom(packer, 0), packer.Close() // a buffer cannot fail
		r.zipped = zipped.Bytes()
	})
	w.Header().Set("Content-Type", turnsType)
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(r.zipped) // the browser has gone
}

// chunk returns a JSON array with a layer's shapes for each turn of a chunk that has been played.
func (r *Reel) chunk(layer, chunk int) []byte {
	var packed [][]byte
	r.mutex.Lock()
	if uint(layer) < uint(len(r.layers)) && uint(chunk) <= uint(r.turns/chunkTurns) {
		for turn := chunk * chunkTurns; turn < min((chunk+1)*chunkTurns, r.turns); turn++ {
			packed = append(packed, r.layers[layer][turn])
		}
	}
	r.mutex.Unlock()
	for i, block := range packed {
		if packed[i] = []byte("[]"); block != nil {
			packed[i], _ = s2.Decode(nil, block) // it was encoded here
		}
	}
	return slices.Concat([]byte("["), bytes.Join(packed, []byte(",")), []byte("]"))
}

// Export writes the match so far as one HTML file.
func (r *Reel) Export(w io.Writer) error {
	r.mutex.Lock()
	title, lines, chunks := r.title, r.lines, make([]map[int]bool, len(r.layers))
	for layer, turns := range r.layers {
		chunks[layer] = map[int]bool{}
		for turn := range turns {
			chunks[layer][turn/chunkTurns] = true
		}
	}
	r.mutex.Unlock()

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	pack := func(text transcript) template.HTML {
		packed.Reset()
		packer.Reset(&packed)
		_, _ = text.writeFrom(packer, 0), packer.Close() // a buffer cannot fail
		return template.HTML(base64.StdEncoding.EncodeToString(packed.Bytes()))
	}
	parts := func(yield func(string, template.HTML) bool) {
		more := yield("turns", pack(lines))
		for layer := range chunks {
			for _, chunk := range slices.Sorted(maps.Keys(chunks[layer])) {
				shapes := r.chunk(layer, chunk)
				more = more && yield(fmt.Sprintf("layers/%d/%d", layer, chunk), pack(transcript{open: shapes, length: len(shapes)}))
			}
		}
	}
	return site().Export(w, "export.html", web.Page{Title: title, Script: "watch.js", Styles: playerStyles, Data: parts})
}
