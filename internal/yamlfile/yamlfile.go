// Package yamlfile reads the YAML files that users write, strictly and within limits.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/scrim/scrim/internal/files"
)

const (
	maxBytes       = 1 << 20
	maxCollections = 5000
)

// Read gives the text of a file to parse, and names the file in its errors.
func Read[T any](path string, parse func([]byte) (T, error)) (content T, err error) {
	text, err := files.ReadText(path, maxBytes)
	if err != nil {
		return content, err
	}
	if content, err = parse(text); err != nil {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// Decode reads one document. The keys of a struct may be in any case, and others are refused.
func Decode(text []byte, into any) error {
	// The parser's memory grows with the square of the nesting, and no depth exceeds the count of what can open a level.
	if openings := bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("- ")); openings > maxCollections {
		return fmt.Errorf("it has more than %d lists and maps, nested or not", maxCollections)
	}
	if err := decode(text, into); err != nil {
		return errors.New(strings.TrimSpace(yaml.FormatError(err, false, true)))
	}
	return nil
}

func decode(text []byte, into any) error {
	file, err := parser.ParseBytes(text, 0)
	if err != nil {
		return err
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	switch len(documents) {
	case 0:
		return nil
	case 1:
		if err := checkKeys(documents[0].Body, reflect.TypeOf(into)); err != nil {
			return err
		}
		return yaml.NodeToValue(documents[0].Body, into, yaml.Strict())
	}
	return errors.New("it holds more than one YAML document")
}

// OneOrMore is a value or a list of them.
type OneOrMore []string

func (o *OneOrMore) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal((*[]string)(o)) == nil {
		return nil
	}
	*o = make(OneOrMore, 1)
	return unmarshal(&(*o)[0])
}
