package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/preflight/preflight/internal/text"
)

const remake = "make it again with `driftsweep snapshot`"

// Parse reads a snapshot that was saved as UTF-8, UTF-16 or Latin-1. Errors start
// with name and the line. Keys that the format lacks are ignored, and a signature
// that does not match is no error: see SignatureMatches.
func Parse(name string, data []byte) (*Snapshot, error) {
	decoded, _, err := text.Decode(data, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read as text (%w); %s", name, err, remake)
	}
	p := &parser{name: name, text: decoded, tokens: json.NewDecoder(bytes.NewReader(decoded))}
	p.tokens.UseNumber()
	if err := p.checkWhole(); err != nil {
		return nil, err
	}
	s := &Snapshot{Entities: map[string]Entity{}}
	err = p.record("", []field{
		{"schema_version", p.version(&s.SchemaVersion)},
		{"schema_grounded", p.flag(&s.SchemaGrounded)},
		{"module_grounded", p.flag(&s.ModuleGrounded)},
		{"grounding_configured", p.flag(&s.GroundingConfigured)},
		{"entities", p.entities(s.Entities)},
		{"modules", p.names(&s.Modules)},
		{"signature", p.string(&s.Signature)},
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// A parser goes by tokens, since json.Unmarshal lets null, a missing key, a
// repeated key and a key in another case all pass.
type parser struct {
	name   string
	text   []byte
	tokens *json.Decoder
}

// A reader stores the next value. Its errors call that value place.
type reader func(place string) error

type field struct {
	key  string
	read reader
}

func (p *parser) faultAt(offset int64, cause string) error {
	line := 1 + bytes.Count(p.text[:offset], []byte("\n"))
	return fmt.Errorf("%s:%d: %s; %s", p.name, line, cause, remake)
}

func (p *parser) fault(cause string) error { return p.faultAt(p.tokens.InputOffset(), cause) }

// checkWhole checks the syntax, and refuses a newer format before any of its
// fields is blamed.
func (p *parser) checkWhole() error {
	if len(bytes.TrimSpace(p.text)) == 0 {
		return p.faultAt(0, "the snapshot is empty")
	}
	var header struct {
		Version float64 `json:"schema_version"`
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(p.text, &header)); ok {
		cause := "not valid JSON"
		if syntax.Offset == int64(len(p.text)) {
			cause += ", or cut short"
		}
		return p.faultAt(max(syntax.Offset-1, 0), fmt.Sprintf("%s (%v)", cause, syntax))
	}
	if header.Version > version {
		return fmt.Errorf("%s: schema_version is %v, and this driftsweep reads %d; upgrade it, or %s", p.name, header.Version, version, remake)
	}
	return nil
}

// next returns a token, which must be of type T and satisfy fits, if that is given.
func next[T any](p *parser, place, want string, fits func(T) bool) (T, error) {
	token, err := p.tokens.Token()
	value, ok := token.(T)
	switch {
	case err != nil:
		return value, p.fault(err.Error())
	case !ok || fits != nil && !fits(value):
		return value, p.fault(fmt.Sprintf("%s is %s, but must be %s", orWhole(place), describe(token), want))
	}
	return value, nil
}

func orWhole(place string) string {
	if place == "" {
		return "the snapshot"
	}
	return place
}

func describe(token json.Token) string {
	switch token := token.(type) {
	case nil:
		return "null"
	case string:
		return "a string"
	case json.Delim:
		if token == '[' {
			return "a list"
		}
		return "an object"
	default:
		return fmt.Sprintf("%.40v", token)
	}
}

func (p *parser) version(into *int) reader {
	return func(place string) error {
		want := strconv.Itoa(version)
		_, err := next(p, place, want, func(n json.Number) bool { return n.String() == want })
		*into = version
		return err
	}
}

func (p *parser) flag(into *bool) reader {
	return func(place string) (err error) {
		*into, err = next[bool](p, place, "true or false", nil)
		return err
	}
}

func (p *parser) string(into *string) reader {
	return func(place string) (err error) {
		*into, err = next[string](p, place, "a string", nil)
		return err
	}
}

func (p *parser) names(into *[]string) reader {
	return func(place string) error {
		*into = []string{}
		item := "an item of " + place
		return p.each(place, '[', "a list of strings", func() error {
			name, err := next[string](p, item, "a string", nil)
			*into = append(*into, name)
			return err
		})
	}
}

func (p *parser) entities(into map[string]Entity) reader {
	return func(place string) error {
		_, err := p.object(place, func(id string) error {
			var e Entity
			err := p.record(fmt.Sprintf("%s[%.200q]", place, id), []field{
				{"columns", p.names(&e.Columns)},
				{"identifier", p.string(&e.Identifier)},
			})
			into[id] = e
			return err
		})
		return err
	}
}

// record reads an object that must have all the fields.
func (p *parser) record(place string, fields []field) error {
	seen, err := p.object(place, func(key string) error {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		switch {
		case i < 0:
			return p.tokens.Decode(new(json.RawMessage))
		case place == "":
			return fields[i].read(key)
		default:
			return fields[i].read(place + "." + key)
		}
	})
	if err != nil {
		return err
	}
	for _, f := range fields {
		if !seen[f.key] {
			return p.fault(fmt.Sprintf("%s has no %q", orWhole(place), f.key))
		}
	}
	return nil
}

// object has readValue read the value of each key, and returns the keys.
func (p *parser) object(place string, readValue func(key string) error) (map[string]bool, error) {
	seen := map[string]bool{}
	return seen, p.each(place, '{', "an object", func() error {
		key, err := next[string](p, place, "a key", nil)
		if err != nil {
			return err
		}
		if seen[key] {
			return p.fault(fmt.Sprintf("%s has %.200q twice", orWhole(place), key))
		}
		seen[key] = true
		return readValue(key)
	})
}

// each calls read for every item of a list or an object.
func (p *parser) each(place string, open json.Delim, want string, read func() error) error {
	_, err := next(p, place, want, func(d json.Delim) bool { return d == open })
	for err == nil && p.tokens.More() {
		err = read()
	}
	if err == nil {
		_, err = next[json.Delim](p, place, "closed", nil)
	}
	return err
}
