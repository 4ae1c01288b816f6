// Package web is what scrim's pages have in common: a layout, a style sheet, the
// player's ES modules, and a guard against other sites.
//
// Modules import each other as "scrim/NAME.js". An import map resolves that to
// /assets/NAME.js on a server, and to the module's own text in an exported page.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/scrim/scrim/games"
)

//go:embed assets
var assets embed.FS

//go:embed layout.html
var layout string

// AssetPath is where a server must mount its [Site].
const AssetPath = "/assets/"

var mediaTypes = map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

// Site is a set of pages with their assets. As a handler it serves the assets.
type Site struct {
	pages  map[string]*template.Template
	assets map[string][]byte
}

// Page is what the layout needs.
type Page struct {
	Title string
	Nav   []Link
	// Script and Styles name assets, such as "watch.js". The script should import "scrim/page.js", which is the default.
	Script string
	Styles []string
	// Data is the dot of the page's own template.
	Data any
}

// Link is an entry of the bar at the top.
type Link struct{ Text, URL string }

// NewSite makes a page of each file in templates; those whose names start with _ hold definitions for all.
// The files of folders join the assets, under that folder's name. All are embedded, so a fault in them is a panic.
func NewSite(templates fs.FS, funcs template.FuncMap, folders map[string]fs.FS) *Site {
	s := &Site{pages: map[string]*template.Template{}, assets: map[string][]byte{}}
	all := map[string]fs.FS{"": must(fs.Sub(assets, "assets"))}
	maps.Copy(all, folders)
	for _, g := range games.All() {
		all["games/"+g.Info().Name] = g.Info().Drawing
	}
	for folder, files := range all {
		for name, text := range filesOf(files) {
			s.assets[path.Join(folder, name)] = text
		}
	}
	shared, texts := template.Must(template.New("layout").Funcs(funcs).Parse(layout)), filesOf(templates)
	for name, text := range texts {
		if strings.HasPrefix(path.Base(name), "_") {
			template.Must(shared.New(name).Parse(string(text)))
			delete(texts, name)
		}
	}
	for name, text := range texts {
		s.pages[path.Base(name)] = template.Must(template.Must(shared.Clone()).New("content").Parse(string(text)))
	}
	return s
}

func filesOf(files fs.FS) map[string][]byte {
	texts := map[string][]byte{}
	if files == nil {
		return texts
	}
	return must(texts, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts[name], err = fs.ReadFile(files, name)
		}
		return err
	}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, AssetPath)
	text, found := s.assets[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)]+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(text)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(text))
}

// Render answers a request with the page that the template of that file name makes.
func (s *Site) Render(w http.ResponseWriter, status int, name string, page Page) {
	var text bytes.Buffer
	locate := func(asset string) string { return AssetPath + asset }
	if err := s.write(&text, name, page, "'self'", map[string]string{"scrim/": AssetPath}, locate); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // the browser has gone
}

// Export writes a page as one file, which asks nothing of any server.
func (s *Site) Export(w io.Writer, name string, page Page) error {
	locate := func(asset string) string {
		return "data:" + mediaTypes[path.Ext(asset)] + ";charset=utf-8;base64," + base64.StdEncoding.EncodeToString(s.assets[asset])
	}
	imports := map[string]string{}
	for asset := range s.assets {
		// The default script imports nothing.
		if path.Ext(asset) == ".js" && page.Script != "" {
			imports["scrim/"+asset] = locate(asset)
		}
	}
	return s.write(w, name, page, "data:", imports, locate)
}

func (s *Site) write(w io.Writer, name string, page Page, source string, imports map[string]string, locate func(string) string) error {
	if s.pages[name] == nil {
		return fmt.Errorf("there is no template %s", name)
	}
	importMap := must(json.Marshal(map[string]any{"imports": imports}, json.Deterministic(true)))
	digest := sha256.Sum256(importMap)
	if page.Script == "" {
		page.Script = "page.js"
	}
	return s.pages[name].ExecuteTemplate(w, "layout", map[string]any{
		"Page":      page,
		"Exported":  source != "'self'",
		"ImportMap": template.HTML(`<script type="importmap">` + string(importMap) + `</script>`),
		"Locate":    func(asset string) template.URL { return template.URL(locate(asset)) },
		// Charts have style attributes. No script runs but the assets and the import map.
		"Policy": fmt.Sprintf("default-src 'none'; script-src %[1]s 'sha256-%[2]s'; style-src %[1]s 'unsafe-inline'; img-src %[1]s; connect-src %[1]s; form-action 'self'; base-uri 'none'",
			source, base64.StdEncoding.EncodeToString(digest[:])),
	})
}
