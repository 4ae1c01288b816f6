package frame

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// AtMost reads lists of T, and stops at one that is too long before it has filled the memory.
func AtMost[T any](most int, what string) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, list *[]T) error {
		if decoder.PeekKind() != '[' {
			return errors.ErrUnsupported // the usual reading takes null, and words the fault of anything else
		}
		_, err := decoder.ReadToken()
		for *list = []T{}; err == nil && decoder.PeekKind() != ']'; {
			if len(*list) == most {
				return fmt.Errorf("there may be at most %d %s", most, what)
			}
			*list = append(*list, *new(T))
			err = json.UnmarshalDecode(decoder, &(*list)[len(*list)-1])
		}
		if err == nil {
			_, err = decoder.ReadToken()
		}
		return err
	})
}
