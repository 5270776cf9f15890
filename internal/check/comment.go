package check

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/prefilter"
	"github.com/preflight/preflight/internal/text"
)

const (
	ignoreMark = "preflight-ignore"
	maxReason  = 300
)

var closers = []string{"-->", "*/"}

// A Comment is a "preflight-ignore: REASON" in a scanned file.
type Comment struct {
	Path   string
	Line   int
	Reason string // "" if it lacks one, and then it suppresses nothing
	Used   bool
	// alone is set if nothing else is on its line, so that it covers the next.
	alone bool
	// fenced is set in a code block, where it may only be an example.
	fenced bool
}

// findComments returns a file's comments, one for a line at most.
func findComments(doc *claim.Doc) []*Comment {
	var comments []*Comment
	var locator text.Locator
	locator.Reset(doc.Path, doc.Text)
	done := 0
	ignoreMarks.Each(doc.Text, func(_, at int) {
		if at < done {
			return
		}
		start, end := locator.Line(at)
		if c := parseComment(doc.Text[start:end]); c != nil {
			c.Path, c.Line = doc.Path, locator.Span(at, at).Line
			c.fenced = doc.Outline().FenceAt(at) != nil
			comments = append(comments, c)
		}
		done = end
	})
	return comments
}

var ignoreMarks = prefilter.New([]prefilter.Pattern{prefilter.Literal(ignoreMark)})

// parseComment returns the first comment of a line, or nil.
func parseComment(line []byte) *Comment {
	backticks := 0
	for at := 0; ; {
		i := bytes.Index(line[at:], []byte(ignoreMark))
		if i < 0 {
			return nil
		}
		backticks += bytes.Count(line[at:at+i], []byte("`"))
		before := line[:at+i]
		at += i + len(ignoreMark)
		// In inline code, a doc only speaks of such comments.
		if backticks%2 == 0 && opensComment(line[at:]) {
			return newComment(before, line[at:])
		}
	}
}

// opensComment tells a mark with a colon, or with nothing, from a word in a sentence.
func opensComment(after []byte) bool {
	after = bytes.TrimLeft(after, " \t")
	return len(after) == 0 || after[0] == ':' ||
		slices.ContainsFunc(closers, func(closer string) bool { return bytes.HasPrefix(after, []byte(closer)) })
}

func newComment(before, after []byte) *Comment {
	reason := bytes.TrimPrefix(bytes.TrimSpace(after), []byte(":"))
	var rest []byte
	for _, closer := range closers {
		if i := bytes.Index(reason, []byte(closer)); i >= 0 {
			reason, rest = reason[:i], reason[i:]
		}
	}
	// Markdown's own comment is a link definition: [//]: # (text).
	if bytes.HasSuffix(bytes.TrimSpace(before), []byte("(")) {
		reason = bytes.TrimSuffix(reason, []byte(")"))
	}
	c := &Comment{alone: !hasWords(before) && !hasWords(rest)}
	if hasWords(reason) {
		c.Reason = strings.ToValidUTF8(string(bytes.TrimSpace(reason[:min(len(reason), maxReason)])), "")
	}
	return c
}

func hasWords(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// attachComments gives each candidate the comment on its line, or alone above it.
func attachComments(candidates []*Candidate, comments []*Comment) {
	if len(comments) == 0 {
		return
	}
	byLine := map[int]*Comment{}
	for _, c := range comments {
		byLine[c.Line] = c
		if c.alone {
			byLine[c.Line+1] = c
		}
	}
	for _, c := range candidates {
		c.comment = byLine[c.Line]
	}
}
