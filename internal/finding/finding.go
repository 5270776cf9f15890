// Package finding holds the values that every check produces and every
// output format prints.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Span places a claim in a file. Lines and columns count from 1, and ends are
// exclusive. A claim that wraps is cut at the end of its first line.
type Span struct {
	Path string // relative to the root, with forward slashes
	Line int

	Column, EndColumn         int // in characters
	ByteColumn, EndByteColumn int // in bytes of UTF-8
	Offset                    int // of the claim in the decoded text

	// Text is the line, trimmed, and cut round the claim to 200 characters.
	// Text[MarkStart:MarkEnd] is the claim.
	Text               string
	MarkStart, MarkEnd int

	LineHash string
}

// A Finding is a claim that does not agree with its fact.
type Finding struct {
	Span
	Rule     string
	Level    Level
	Message  string
	Claimed  string
	Actual   string
	Evidence []string

	// Identifier is the table, column or module that is gone, as a snapshot writes it.
	Identifier string

	// Fix is the one certain replacement, if there is one.
	Fix *Fix

	// Subject names the fact, such as the collection "skills".
	Subject string
	// Occurrence counts the earlier findings of this rule on lines with the
	// same text in this file.
	Occurrence int
}

// A Fix replaces part of a file's decoded text.
type Fix struct {
	Start, End int
	Text       string
	// Digest is that of the decoded text, to tell whether the file has changed since.
	Digest uint64
}

// Fingerprint is the key that reviewers use.
func (f *Finding) Fingerprint() string {
	key := strings.ToLower(fmt.Sprintf("%s:%s:%d", f.Rule, f.Path, f.Line))
	return strings.Join(strings.Fields(key), "-")
}

// Identity tells findings apart without a line number, so that an inserted
// line makes nothing new.
type Identity struct {
	Path, Rule, LineHash string
	Occurrence           int
}

// Identity returns what stays the same when the finding's line moves.
func (f *Finding) Identity() Identity {
	return Identity{f.Path, f.Rule, f.LineHash, f.Occurrence}
}

// Sort puts findings in the order of every report.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Path != b.Path {
			return strings.Compare(a.Path, b.Path)
		}
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), strings.Compare(a.Rule, b.Rule))
	})
}
