package exempt

import (
	"encoding/json"
	"iter"
	"strings"
)

// A value is a piece of a document that is known to be valid JSON. Unlike what
// encoding/json decodes, it keeps its place, its order and its spelling.
type value struct {
	raw    string
	offset int
}

// A member is a key of an object, with its value.
type member struct {
	value
	key    string
	rawKey string
}

func (m member) String() string { return m.rawKey + ":" + m.raw }

// The kinds of value, in the words of an error message.
const (
	anObject = "an object"
	aList    = "a list"
	aString  = "a string"
	aBool    = "true or false"
	aNumber  = "a number"
	aNull    = "null"
)

func (v value) kind() string {
	switch v.raw[0] {
	case '{':
		return anObject
	case '[':
		return aList
	case '"':
		return aString
	case 't', 'f':
		return aBool
	case 'n':
		return aNull
	default:
		return aNumber
	}
}

// text returns the content of a string.
func (v value) text() string {
	s := v.raw[1 : len(v.raw)-1]
	if strings.Contains(s, `\`) {
		var unescaped string
		_ = json.Unmarshal([]byte(v.raw), &unescaped) // the document is valid
		return unescaped
	}
	return s
}

// slice returns v.raw[start:end] without the white space round it.
func (v value) slice(start, end int) value {
	trimmed := strings.TrimSpace(v.raw[start:end])
	return value{trimmed, v.offset + start + strings.Index(v.raw[start:end], trimmed)}
}

// children yields the items of a list, or the keys and values of an object in
// turn.
func (v value) children() iter.Seq[value] {
	return func(yield func(value) bool) {
		start, depth, last := 1, 0, len(v.raw)-1
		for i := 1; i < last; i++ {
			switch v.raw[i] {
			case '"':
				for i++; v.raw[i] != '"'; i++ {
					if v.raw[i] == '\\' {
						i++
					}
				}
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			case ',', ':':
				if depth > 0 {
					continue
				}
				if !yield(v.slice(start, i)) {
					return
				}
				start = i + 1
			}
		}
		if child := v.slice(start, last); child.raw != "" {
			yield(child)
		}
	}
}

func (v value) members() iter.Seq[member] {
	return func(yield func(member) bool) {
		var key value
		for child := range v.children() {
			if key.raw == "" {
				key = child
				continue
			}
			if !yield(member{child, key.text(), key.raw}) {
				return
			}
			key = value{}
		}
	}
}
