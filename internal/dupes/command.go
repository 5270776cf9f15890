package dupes

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/verifier"
)

// A quote is a line and its text.
type quote struct {
	place
	text string
}

// maxFragment is how much of a line a verifier searches for.
const maxFragment = 80

// fragment returns the longest part of a line that any shell, terminal and
// encoding leave as it is.
func (q quote) fragment() string {
	longest := ""
	for part := range strings.FieldsFuncSeq(q.text, func(r rune) bool { return r < ' ' || r > '~' || r == '`' }) {
		// plain rewrites what a CI log would take for a command.
		for piece := range strings.SplitSeq(part, "##[") {
			if piece = strings.Trim(piece, " :"); len(piece) > len(longest) {
				longest = piece
			}
		}
	}
	return longest[:min(len(longest), maxFragment)]
}

// regex matches the line in any encoding. One with no ASCII in it is spelled by its code points.
func (q quote) regex() string {
	if fragment := q.fragment(); fragment != "" {
		return regexp.QuoteMeta(fragment)
	}
	var out strings.Builder
	for _, r := range strings.TrimSpace(q.text) {
		if out.Len() < maxFragment {
			fmt.Fprintf(&out, `\x{%x}`, r)
		}
	}
	return cmp.Or(out.String(), `^\s*$`)
}

// newFinding cites two lines, with a command that prints them again.
func (s *sweep) newFinding(a, b quote) *Finding {
	fragments := slices.Compact([]string{a.fragment(), b.fragment()})
	paths := slices.Compact([]string{a.path, b.path})
	words := []string{"grep", "-anHF"}
	for _, fragment := range fragments {
		words = append(words, "-e", fragment)
	}
	if slices.ContainsFunc(paths, s.isUTF16) || slices.Contains(fragments, "") {
		words = []string{"preflight", "match", "--regex", strings.Join(slices.Compact([]string{a.regex(), b.regex()}), "|")}
	}
	words = slices.Concat(words, []string{"--"}, paths)
	for i, word := range words {
		words[i] = verifier.Quote(word)
	}
	return &Finding{
		FileA: a.String(), FileB: b.String(), Command: strings.Join(words, " "),
		Expected: fmt.Sprintf("lines that include %s and %s", plain.MarkdownCode(a.String()), plain.MarkdownCode(b.String())),
	}
}

// isUTF16 spots a file that grep cannot search.
func (s *sweep) isUTF16(path string) bool {
	wide, known := s.wide[path]
	if !known {
		start, _ := s.workspace.Tree.ReadInto(path, nil, 1)
		wide = bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
		s.wide[path] = wide
	}
	return wide
}
