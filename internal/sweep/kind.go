package sweep

import (
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/skim"
	"github.com/preflight/preflight/internal/syntax"
)

// kinds are the ruleIds that a brief offers, each with the scanner's rules of the same kind.
var kinds = []struct {
	id, meaning string
	rules       []string
}{
	{"stale-count", "a number of things that is no longer right", []string{"pf-01", "pf-02", "pf-03", "pf-08"}},
	{"stale-version-literal", "a version said to be current that is not", []string{"pf-04"}},
	{"stale-date", "a date or a deadline that has been overtaken", nil},
	{"dead-reference", "a link, path, command or name that leads nowhere", []string{"pf-05", "pf-06", "pf-07"}},
	{"missing-from-index", "a list or an index that lacks something it should have", nil},
	{"claim-contradicts-diff", "a changelog or a commit message that says what the change did not do", nil},
	{"doc-contradicts-code", "a doc, docstring or comment that the code makes false", nil},
	{"mis-attributed-citation", "a source that does not say what is ascribed to it", nil},
	{"check-parity", "CI, hooks, scripts and their docs that disagree on what is checked", nil},
	{"mirror-drift", "a copy or a generated file that differs from its source", nil},
}

func kindOf(ruleID string) string {
	kind := strings.Join(strings.FieldsFunc(strings.ToLower(ruleID), func(r rune) bool { return r < 0x80 && !english.IsAlnum(byte(r)) }), "-")
	for _, k := range kinds {
		if slices.Contains(k.rules, kind) {
			return k.id
		}
	}
	return kind
}

// sectionOf names what encloses a line: a doc's headings, or a function.
func sectionOf(files *cite.Reader, path string, line int) string {
	lines, _ := files.Lines(path) // a file that cannot be read has no line
	if line < 1 || line > len(lines) {
		return ""
	}
	text, end := []byte(strings.Join(lines, "\n")), len(strings.Join(lines[:line], "\n"))
	if language := syntax.OfFile(path); language != nil {
		outline, _ := skim.Outline(language, text)
		// A comment belongs to the function under it.
		for below := line; below < len(lines) && isComment(lines[below-1]); below++ {
			end += 1 + len(lines[below])
		}
		if d := outline.Enclosing(max(0, end-1), end); d != nil {
			return d.Name
		}
		return ""
	}
	if !isDoc(path) {
		return ""
	}
	var titles []string
	for heading := range markup.Parse(path, text).Above(end) {
		titles = append(titles, strings.ToLower(oneLine(string(heading.Title))))
	}
	slices.Reverse(titles)
	return strings.Join(titles, " > ")
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.IndexByte("/*#@", line[0]) >= 0
}

func isDoc(path string) bool {
	return slices.ContainsFunc([]string{".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".txt"}, func(extension string) bool {
		return strings.HasSuffix(strings.ToLower(path), extension)
	})
}
