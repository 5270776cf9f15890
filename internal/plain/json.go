package plain

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// NewJSONEncoder returns an encoder whose output is safe in a terminal or a CI
// log. Values decode as they were given, and <, > and & stay readable.
func NewJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(jsonEscaper{w})
	encoder.SetEscapeHTML(false)
	return encoder
}

// A jsonEscaper is given one whole JSON value per Write. What it escapes can
// occur only inside a string.
type jsonEscaper struct{ w io.Writer }

func (e jsonEscaper) Write(value []byte) (int, error) {
	var out []byte
	copied := 0
	for i, c := range value {
		if c != '[' && c <= '~' {
			continue
		}
		r, size := utf8.DecodeRune(value[i:])
		if isHidden(r) || c == '[' && opensLogCommand(value[:i]) {
			out = append(out, value[copied:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			copied = i + size
		}
	}
	if out == nil {
		return e.w.Write(value)
	}
	if _, err := e.w.Write(append(out, value[copied:]...)); err != nil {
		return 0, err
	}
	return len(value), nil
}
