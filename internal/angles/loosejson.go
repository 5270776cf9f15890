package angles

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/lazy"
)

var (
	objectStart = lazy.Regexp(`\{\s*(?:/[/*]|["'“]?\w+["'”]?\s*:)`)
	bareWord    = lazy.Regexp(`^[\w.+-]+`)
	jsonEscape  = lazy.Regexp(`^\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})`)
	closers     = map[rune]rune{'"': '"', '\'': '\'', '“': '”'}
)

// maxPasses bounds how often a reply is read over, so that a heap of open braces
// cannot take quadratic time.
const maxPasses = 50

// objectsWith returns, as strict JSON, the objects in a reply that have a key.
// The last one must be whole, or a draft before it would pass for the answer.
func objectsWith(key, reply string) ([][]byte, error) {
	var found [][]byte
	end, budget := 0, maxPasses*len(reply)
	for _, at := range objectStart().FindAllStringIndex(reply, -1) {
		if at[0] < end {
			continue
		}
		object, size := strictObject(reply[at[0]:])
		if budget -= size; budget < 0 {
			return nil, errors.New("it has too many braces that are never closed; send only the JSON block")
		}
		if hasKey(object, key) {
			found, end = append(found, object), at[0]+size
		}
	}
	if regexp.MustCompile(`(?i)(?:["'“]` + key + `["'”]|[{,]\s*` + key + `)\s*:`).MatchString(reply[end:]) {
		return nil, errors.New("its JSON is malformed or cut off; send it whole, and escape each quote inside a string")
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("it has no JSON object with %q; end the reply with the fenced JSON block", key)
	}
	return found, nil
}

func hasKey(object []byte, key string) bool {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil {
		return false
	}
	for name := range fields {
		if strings.EqualFold(name, key) {
			return true
		}
	}
	return false
}

// strictObject rewrites the object that s starts with, mending comments, trailing
// commas, bare words and quoting. It also returns how much of s it read.
func strictObject(s string) (object []byte, size int) {
	for depth := 0; size < len(s); {
		rest := s[size:]
		r, n := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r):
		case strings.HasPrefix(rest, "//"):
			n = through(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			n = through(rest, "*/")
		case closers[r] != 0:
			var length int
			object, length = appendString(object, rest[n:], closers[r])
			n += length
		case r == '{' || r == '[':
			object, depth = append(object, byte(r)), depth+1
		case r == '}' || r == ']':
			if object[len(object)-1] == ',' {
				object = object[:len(object)-1]
			}
			if object, depth = append(object, byte(r)), depth-1; depth == 0 {
				return object, size + n
			}
		case r == ',' || r == ':':
			object = append(object, byte(r))
		default:
			word := bareWord().FindString(rest)
			if word == "" {
				return nil, size
			}
			object, n = append(object, literal(word)+" "...), len(word)
		}
		size += n
	}
	return nil, size
}

func through(s, end string) int {
	_, after, _ := strings.Cut(s, end)
	return len(s) - len(after)
}

func literal(word string) string {
	switch lower := strings.ToLower(word); {
	case lower == "none":
		return "null"
	case json.Valid([]byte(lower)):
		return lower
	}
	return `"` + word + `"`
}

// appendString reads up to the closer that ends a string. One that no punctuation
// follows is taken for a quote that its author did not escape.
func appendString(out []byte, s string, closer rune) (_ []byte, size int) {
	out = append(out, '"')
	for size < len(s) {
		rest := s[size:]
		r, n := utf8.DecodeRuneInString(rest)
		switch {
		case r == closer && endsValue(rest[n:]):
			return append(out, '"'), size + n
		case strings.HasPrefix(rest, `\'`):
			out, n = append(out, '\''), 2
		case r == '\\' && jsonEscape().MatchString(rest):
			out, n = append(out, rest[:2]...), 2
		case r == '\\' || r == '"' || r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
		size += n
	}
	return out, size
}

func endsValue(after string) bool {
	after = strings.TrimLeftFunc(after, unicode.IsSpace)
	return slices.ContainsFunc([]string{",", ":", "}", "]", "// ", "/* "}, func(p string) bool { return strings.HasPrefix(after, p) })
}
