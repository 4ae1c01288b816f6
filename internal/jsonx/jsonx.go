// Package jsonx holds the project's conventions for JSON.
package jsonx

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteLine writes value on one line, or as the options say. Keys of maps are
// sorted, and bytes that are not UTF-8, which bots do print, become U+FFFD.
func WriteLine(w io.Writer, value any, options ...json.Options) error {
	options = append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err := json.MarshalWrite(w, value, options...); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
