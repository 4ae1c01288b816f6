package viewer

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/official"
	"github.com/scrim/scrim/replay"
)

func TestOtherSitesAreRefused(t *testing.T) {
	live := NewLive(t.Context(), true)
	url := serve(t, Config{Match: live}).URL
	own := strings.TrimSuffix(url, "/")
	for _, c := range []struct {
		want         int
		method, path string
		header       []string
	}{
		{200, "GET", "", nil},
		{200, "GET", "", []string{"Host: LOCALHOST:9"}},
		{200, "GET", "", []string{"Host: [::1]:9"}},
		{200, "GET", "", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}},
		{204, "POST", "match/pause", []string{"Origin: " + own, "Sec-Fetch-Site: same-origin"}},
		{404, "GET", "match/resume", nil},
		{403, "GET", "", []string{"Host: stranger.example"}},
		{403, "GET", "assets/page.js", []string{"Host: localhost.stranger.example"}},
		{403, "GET", "", []string{"Host: 192.0.2.1"}},
		{403, "GET", "match/turns", []string{"Origin: http://stranger.example"}},
		{403, "GET", "match/turns", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: image"}},
		{403, "POST", "match/resume", []string{"Origin: null"}},
		{403, "POST", "match/resume", []string{"Origin: http://127.0.0.1:1"}},
		{403, "POST", "files", []string{"Sec-Fetch-Site: same-site", "Sec-Fetch-Dest: document"}},
	} {
		if status, text := fetch(t, c.method, url+c.path, nil, c.header...); status != c.want {
			t.Errorf("%s /%s %q: %d %.80s", c.method, c.path, c.header, status, text)
		}
	}
	if live.mayGoOn() {
		t.Error("the match was resumed")
	}
}

func TestNoFileOfTheMachineIsServedOrMade(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("secret.txt", []byte("swordfish"), 0o666); err != nil {
		t.Fatal(err)
	}
	url := serve(t, Config{Dir: ".scrim", Match: loaded(scribbled(t))}).URL
	for _, path := range []string{
		"secret.txt", "assets/", "assets/../secret.txt", "assets/..%2fsecret.txt", "files/secret.txt", "files/..%2fsecret.txt/turns",
		"match/..%2f..%2fsecret.txt", "runs/..%2fsecret.txt", "runs/1/matches/0-0/turns", filepath.Join(dir, "secret.txt"),
	} {
		if status, text := fetch(t, "GET", url+path, nil); status != http.StatusNotFound || strings.Contains(text, "swordfish") {
			t.Errorf("%s: %d", path, status)
		}
	}
	for _, chunk := range []string{"-1/0", "0/-1", "99/0", "0/99", "0/576460752303423488"} {
		if _, text := fetch(t, "GET", url+"match/layers/"+chunk, nil); text != "[]" {
			t.Errorf("%s: %.80s", chunk, text)
		}
	}
	if _, err := os.Stat(".scrim"); err == nil {
		t.Error("looking made a data folder")
	}
}

func TestOnlyTheLatestFilesAreHeld(t *testing.T) {
	url, file := serve(t, Config{Dir: t.TempDir()}).URL, scribbled(t)
	var paths []string
	for range shelfRoom + 1 {
		_, path := fetch(t, "POST", url+"files", file)
		paths = append(paths, path[1:])
	}
	if status, _ := fetch(t, "GET", url+paths[0], nil); status != http.StatusNotFound {
		t.Errorf("the first is answered with %d", status)
	}
	if _, text := fetch(t, "GET", url+paths[1]+"/turns", nil); !strings.Contains(text, `{"result":`) {
		t.Errorf("the second is %.80s", text)
	}
}

func TestLayersAreBounded(t *testing.T) {
	var shapes []draw.Shape
	for i := range 500 {
		shapes = append(shapes, draw.Shape{Layer: fmt.Sprint(i), Kind: draw.Text, Text: "a"})
	}
	reel := NewReel(false)
	output := []replay.Output{{Seat: 0, Shapes: append(shapes, draw.Shape{Layer: "0", Kind: "blob"})}, {Seat: 1, Shapes: shapes[:1]}}
	if err := reel.Turn(&replay.Turn{Scene: []byte("{}"), Output: output}); err != nil {
		t.Fatal(err)
	}
	var last [][]draw.Shape
	if err := json.Unmarshal(reel.chunk(MaxLayers-1, 0), &last); err != nil || len(reel.layers) != MaxLayers+1 || len(last[0]) != 500-MaxLayers+1 {
		t.Errorf("%d layers, the first bot's last with %v; %v", len(reel.layers), last, err)
	}
	if !bytes.Contains(reel.lines.open, []byte("blob")) {
		t.Error("the malformed shape is not reported")
	}
}

func TestAnOfficialReplaysAnnotationsAreALayer(t *testing.T) {
	file := official.Replay{Seed: 1, Version: official.Version}
	state := must(file.Start())
	for !state.Over() {
		actions := []lux.Commands{nil, {lux.Circle(lux.Position{X: state.Turn() % 8, Y: 2})}}
		file.AddTurn(actions)
		state.Step(actions)
	}
	file.Results.Ranks = official.Ranks(&state.Board)
	reel := loaded(must(json.Marshal(file)))
	var drawn [][]draw.Shape
	if err := json.Unmarshal(reel.chunk(0, 0), &drawn); err != nil || reel.err != nil {
		t.Fatal(err, reel.err)
	}
	if id, known := reel.layerIDs[layerKey{Seat: 1, Name: "annotations"}]; !known || id != 0 || drawn[5][0].Points[0] != draw.At(4, 2) {
		t.Errorf("layers %v, with %v", reel.layerIDs, drawn)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(unpacked(f, scribbled(f))[:4000])
	f.Fuzz(func(t *testing.T, file []byte) {
		var text bytes.Buffer
		_ = loaded(file).lines.writeFrom(&text, 0)
		for line := range bytes.Lines(text.Bytes()) {
			if json.Unmarshal(line, new(map[string]any)) != nil && !bytes.Contains(line, []byte(`"scene"`)) || bytes.IndexByte(line, '\n') != len(line)-1 {
				t.Errorf("not a line of JSON: %.200q", line)
			}
		}
	})
}
