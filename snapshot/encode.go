package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Marshal returns the snapshot as indented JSON in ASCII, with a final newline.
// The same snapshot always gives the same bytes.
func (s *Snapshot) Marshal() []byte {
	compact := encodeObject(append(s.signedMembers(), member{"signature", appendString(nil, s.Signature)}))
	var out bytes.Buffer
	_ = json.Indent(&out, compact, "", "  ") // it fails only on invalid JSON
	return append(out.Bytes(), '\n')
}

// sign hashes what Python's json.dumps writes with sorted keys and no spaces.
func (s *Snapshot) sign() string {
	members := s.signedMembers()
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	sum := sha256.Sum256(encodeObject(members))
	return hex.EncodeToString(sum[:])
}

// A member is a key of an object, and its value as JSON.
type member struct {
	key   string
	value []byte
}

func (s *Snapshot) signedMembers() []member {
	entities := make([]member, 0, len(s.Entities))
	// UTF-8 sorts by code point, as Python does.
	for _, id := range slices.Sorted(maps.Keys(s.Entities)) {
		entities = append(entities, member{id, encodeObject([]member{
			{"columns", encodeList(s.Entities[id].Columns)},
			{"identifier", appendString(nil, s.Entities[id].Identifier)},
		})})
	}
	return []member{
		{"schema_version", strconv.AppendInt(nil, int64(s.SchemaVersion), 10)},
		{"schema_grounded", strconv.AppendBool(nil, s.SchemaGrounded)},
		{"module_grounded", strconv.AppendBool(nil, s.ModuleGrounded)},
		{"grounding_configured", strconv.AppendBool(nil, s.GroundingConfigured)},
		{"entities", encodeObject(entities)},
		{"modules", encodeList(s.Modules)},
	}
}

func encodeObject(members []member) []byte {
	out := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(appendString(out, m.key), ':'), m.value...)
	}
	return append(out, '}')
}

func encodeList(names []string) []byte {
	out := []byte{'['}
	for i, name := range names {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendString(out, name)
	}
	return append(out, ']')
}

// appendString escapes as Python does, which encoding/json cannot be made to.
func appendString(out []byte, s string) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	out = append(out, '"')
	for _, r := range s {
		switch i := strings.IndexRune(special, r); {
		case i >= 0:
			out = append(out, '\\', letters[i])
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return append(out, '"')
}
