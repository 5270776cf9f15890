package exempt

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/preflight/preflight/internal/text"
)

const emptyFile = `{"exemptions": []}`

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

// Parse reads an exemption file in UTF-8, UTF-16 or Latin-1. Each entry needs a
// path, a pattern_id, a line_hash and a reason. Backslashes and "./" in paths,
// upper case in hashes and stray spaces are normalised.
//
// An error starts with name and the line, and ends with the way out.
func Parse(name string, data []byte) (*List, error) {
	source, err := text.DecodeString(data)
	if err != nil {
		return nil, fmt.Errorf("%s:1: cannot be read as text (%w); save it as UTF-8", name, err)
	}
	p := parser{name, source}
	if err := p.checkSyntax(); err != nil {
		return nil, err
	}
	return p.list(value{raw: source}.slice(0, len(source)))
}

type parser struct{ name, source string }

func (p parser) errorAt(offset int, problem string) error {
	return fmt.Errorf("%s:%d: %s", p.name, 1+strings.Count(p.source[:offset], "\n"), problem)
}

func (p parser) checkSyntax() error {
	data := []byte(p.source)
	if json.Valid(data) {
		return nil
	}
	if strings.TrimSpace(p.source) == "" {
		return p.errorAt(0, "the file is empty; restore it, delete it, or write "+emptyFile)
	}
	if at := conflictMarker.FindStringIndex(p.source); at != nil {
		return p.errorAt(at[0], "a merge conflict is unresolved; keep the entries of both sides and delete the markers")
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	return p.errorAt(offset, fmt.Sprintf("not valid JSON (%v); look for a stray or missing comma, quote, backslash or bracket, or restore the file from git", err))
}

func (p parser) list(root value) (*List, error) {
	if root.kind() != anObject {
		return nil, p.errorAt(root.offset, fmt.Sprintf("the file holds %s; it must be an object, such as %s", root.kind(), emptyFile))
	}
	var before, after strings.Builder
	var entries value
	onlyComments := true
	for m := range root.members() {
		switch {
		case m.key == "exemptions" && entries.raw != "":
			return nil, p.errorAt(m.offset, `"exemptions" appears twice; join the two lists`)
		case m.key == "exemptions":
			if err := p.expect(m, aList); err != nil {
				return nil, err
			}
			entries = m.value
		case entries.raw == "":
			before.WriteString(m.String() + ",")
			onlyComments = onlyComments && strings.HasPrefix(m.key, "_")
		default:
			after.WriteString("," + m.String())
		}
	}
	list := &List{before: before.String(), after: after.String()}
	if entries.raw == "" {
		// Anything else is some other JSON file, which must not be written to.
		if onlyComments {
			return list, nil
		}
		return nil, p.errorAt(root.offset, `there is no "exemptions" key; check that this is the exemption file, which looks like `+emptyFile)
	}

	var all []Entry
	for item := range entries.children() {
		e, err := p.entry(item)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	list.fill(all)
	return list, nil
}

// A field is a key of an entry that holds a string.
type field struct {
	key    string
	of     func(*Entry) *string
	remedy string            // if the key is missing or malformed
	needed bool              // otherwise it may be absent, null or empty
	valid  func(string) bool // nil if any text will do
}

var fields = [...]field{
	{"path", func(e *Entry) *string { return &e.Path }, "name the file, from the root of the repository", true, nil},
	{"pattern_id", func(e *Entry) *string { return &e.PatternID }, "name the rule, such as PF-03", true, nil},
	{"line_hash", func(e *Entry) *string { return &e.LineHash }, "copy the 16 hex digits from `preflight --format json`", true, isLineHash},
	{"reason", func(e *Entry) *string { return &e.Reason }, "say why the line is correct", true, nil},
	{"accepted_on", func(e *Entry) *string { return &e.AcceptedOn }, "write a real date as YYYY-MM-DD", false, isDate},
	{"expires", func(e *Entry) *string { return &e.Expires }, "write a real date as YYYY-MM-DD", false, isDate},
}

func isLineHash(s string) bool { return len(s) == 16 && strings.Trim(s, "0123456789abcdef") == "" }

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func (p parser) entry(item value) (Entry, error) {
	if item.kind() != anObject {
		return Entry{}, p.errorAt(item.offset, fmt.Sprintf("an exemption is %s; write an object with path, pattern_id, line_hash and reason", item.kind()))
	}
	var e Entry
	var unknown strings.Builder
	var offsets [len(fields)]int // 0 for a key that is absent
	for m := range item.members() {
		i := slices.IndexFunc(fields[:], func(f field) bool { return f.key == m.key })
		switch {
		case i < 0 && m.key != "bulk":
			unknown.WriteString("," + m.String())
		case m.kind() == aNull:
		case i < 0:
			if err := p.expect(m, aBool); err != nil {
				return Entry{}, err
			}
			e.Bulk = m.raw == "true"
		case offsets[i] != 0:
			return Entry{}, p.errorAt(m.offset, fmt.Sprintf("%q appears twice in one exemption; delete one, or split the exemption in two", m.key))
		default:
			if err := p.expect(m, aString); err != nil {
				return Entry{}, err
			}
			*fields[i].of(&e), offsets[i] = m.text(), m.offset
		}
	}
	e.unknown = unknown.String()
	e = e.normalised()

	for i, f := range fields {
		switch content := strings.TrimSpace(*f.of(&e)); {
		case content == "" && f.needed:
			return Entry{}, p.errorAt(max(offsets[i], item.offset), fmt.Sprintf("an exemption has no %q; %s", f.key, f.remedy))
		case content != "" && f.valid != nil && !f.valid(content):
			return Entry{}, p.errorAt(offsets[i], fmt.Sprintf("%q is malformed (%.40q); %s", f.key, content, f.remedy))
		}
	}
	return e, nil
}

func (p parser) expect(m member, kind string) error {
	if m.kind() == kind {
		return nil
	}
	return p.errorAt(m.offset, fmt.Sprintf("%q is %s; make it %s", m.key, m.kind(), kind))
}
