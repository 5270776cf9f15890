package dupes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/pattern"
	"github.com/preflight/preflight/internal/syntax"
)

// A Checklist is the patterns that a sweep looks for.
type Checklist struct {
	Name  string // of its file
	Text  string
	items []*item
}

type item struct {
	id, title  string
	drift      string
	line       int
	signatures []signature
}

type signature struct {
	pattern.Spec
	line, column int
	matcher      *pattern.Matcher
}

var (
	itemHeading    = lazy.Regexp(`^###\s+(.*)$`)
	driftLine      = lazy.Regexp(`(?i)^(?:` + bullet + `|#+\s+)?[*_]*drift(?:[ _]hypothesis)?[*_]*(?::[*_]*\s*(.*))?$`)
	signaturesLine = lazy.Regexp(`(?i)^(?:` + bullet + `|#+\s+)?[*_]*signatures?(?: to look for)?[*_]*(?:$|[^:\x60]{0,40}:[*_]*)`)
	toolName       = lazy.Regexp(`(?i)ast-grep|tree-sitter`)
	regexLabel     = lazy.Regexp(`(?i)(^|[^-\w])(regexp?|regular|grep|rg)\b`)
	// kindInside is `pattern: go: return $X` and `query(python): (lambda)`.
	kindInside = lazy.Regexp(`^(pattern|query)\s*(?:[(\[]\s*(\w+)\s*[)\]]\s*:|:|\s(\w+):)\s*`)
)

// ReadChecklist parses a checklist and compiles its signatures.
func ReadChecklist(ctx context.Context, name string, data []byte) (*Checklist, error) {
	c, err := parseChecklist(name, data)
	if err != nil {
		return nil, err
	}
	for _, it := range c.items {
		for i, s := range it.signatures {
			if it.signatures[i].matcher, err = pattern.Compile(ctx, s.Spec); err != nil {
				return nil, fmt.Errorf("%s:%d:%d: pattern %s: %w", name, s.line, s.column, it.id, err)
			}
		}
	}
	return c, nil
}

func parseChecklist(name string, data []byte) (*Checklist, error) {
	content, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	c := &Checklist{Name: name, Text: content}
	var it *item
	inSignatures, inDrift, inFence := false, false, false
	for i, raw := range strings.Split(content, "\n") {
		line := strings.TrimSpace(raw)
		switch {
		case isFence(line):
			inFence = !inFence
		case inFence:
		case itemHeading().MatchString(line):
			if it, err = c.addItem(itemHeading().FindStringSubmatch(line)[1], i+1); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
			inSignatures, inDrift = false, false
		case strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "## "):
			it = nil
		case it == nil:
		case signaturesLine().MatchString(line):
			inSignatures, inDrift = true, false
			label := signaturesLine().FindString(line)
			blanked := strings.Replace(raw, label, strings.Repeat(" ", utf8.RuneCountInString(label)), 1) // keeps the columns
			it.signatures = append(it.signatures, signaturesOf(blanked, i+1)...)
		case driftLine().MatchString(line):
			it.drift, inDrift, inSignatures = driftLine().FindStringSubmatch(line)[1], true, false
		case inSignatures && (bulletLine().MatchString(line) || indentOf(raw) > 0 || strings.HasPrefix(line, "`")):
			it.signatures = append(it.signatures, signaturesOf(raw, i+1)...)
		case inDrift && line != "" && line[0] != '#' && !ruleLine().MatchString(line):
			it.drift = strings.TrimSpace(it.drift + " " + line)
		default:
			inDrift = inDrift && it.drift == ""
			inSignatures = inSignatures && line == ""
		}
	}
	if len(c.items) == 0 {
		return nil, fmt.Errorf(`%s:1: the checklist has no pattern; start each with "### <id>: <title>"`, name)
	}
	return c, nil
}

func (c *Checklist) addItem(heading string, line int) (*item, error) {
	id, title, ok := strings.Cut(heading, ":")
	it := &item{id: strings.Trim(id, "`* "), title: strings.TrimSpace(title), line: line}
	if !ok || it.id == "" {
		return nil, fmt.Errorf(`the heading %q has no id; write it as "### <id>: <title>"`, heading)
	}
	if i := slices.IndexFunc(c.items, func(other *item) bool { return other.id == it.id }); i >= 0 {
		return nil, fmt.Errorf("the id %q is also that of line %d; give each pattern its own", it.id, c.items[i].line)
	}
	c.items = append(c.items, it)
	return it, nil
}

// maxLabel is the most words in "pattern (go):", so that prose which says "pattern" stays prose.
const maxLabel = 3

// signaturesOf reads a bullet. Its code is a regex, unless a label before the
// code or at its start makes it a pattern or a query.
func signaturesOf(bullet string, line int) []signature {
	spans := codeSpans(bullet)
	if len(spans) == 0 {
		return nil
	}
	before := bulletLine().ReplaceAllString(strings.TrimSpace(bullet[:spans[0].start])+" ", "")
	label, kind, language := english.Words(toolName().ReplaceAllString(before, "")), "", ""
	isLabel := len(label) <= maxLabel && (strings.Contains(before, ":") || slices.ContainsFunc(label, isLanguage)) && !regexLabel().MatchString(before)
	for _, word := range label {
		if (word == "pattern" || word == "query") && isLabel {
			kind = word
		}
	}
	after := english.Words(bullet[spans[len(spans)-1].end:])
	for _, word := range slices.Concat(after[:min(len(after), maxLabel)], label) {
		if isLanguage(word) {
			language = word
		}
	}
	// What else a label holds is meant as the language, and the error should name it.
	if others := slices.DeleteFunc(label, func(word string) bool { return word == kind }); kind != "" && language == "" && len(others) > 0 {
		language = others[0]
	}
	var signatures []signature
	for _, s := range spans {
		if spec := specOf(s.text, kind, language); strings.TrimSpace(s.text) != "" {
			signatures = append(signatures, signature{Spec: spec, line: line, column: len([]rune(bullet[:s.start])) + 1})
		}
	}
	return signatures
}

func isLanguage(word string) bool {
	_, err := syntax.Named(word)
	return err == nil
}

func specOf(code, kind, language string) pattern.Spec {
	if match := kindInside().FindStringSubmatch(code); match != nil && kind == "" {
		kind, language, code = match[1], cmp.Or(match[2], match[3], language), code[len(match[0]):]
		if first := strings.IndexAny(code, ": "); first > 0 && match[2]+match[3] == "" {
			if isLanguage(code[:first]) {
				language, code = code[:first], strings.TrimSpace(code[first+1:])
			}
		}
	}
	switch kind {
	case "pattern":
		return pattern.Spec{Language: language, Code: code}
	case "query":
		return pattern.Spec{Language: language, Query: code}
	}
	return pattern.Spec{Regex: code}
}
