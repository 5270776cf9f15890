// Package claim extracts what a text says about counts and versions, and
// tells a claim about the present from its look-alikes. It is pure: it opens no
// file and knows no repository. All work is in a bounded window round a hit.
package claim

import (
	"bytes"
	"iter"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/markup"
)

// reach is how far from a claim its context is read, in bytes.
const reach = 240

// A Doc is a decoded file. Its structure is worked out when first needed.
type Doc struct {
	Path string
	Text []byte

	outliner       markup.Reader
	outlining      bool // outliner has been given Text
	record         *bool
	recordHeadings map[*markup.Heading]bool
	fragments      map[string]bool // that its links name, as letters and digits
}

// Reset turns to another file, and reuses the memory of the last one's outline.
func (d *Doc) Reset(path string, text []byte) {
	clear(d.recordHeadings)
	*d = Doc{Path: path, Text: text, outliner: d.outliner, recordHeadings: d.recordHeadings}
}

// Outline returns the doc's headings and fences.
func (d *Doc) Outline() *markup.Outline { return d.outlineUpTo(len(d.Text)) }

// Above yields the headings that an offset is under, innermost first. It reads
// no further than it must.
func (d *Doc) Above(offset int) iter.Seq[*markup.Heading] {
	return d.outlineUpTo(offset).Above(offset)
}

// InLinkedHeading reports whether an offset is in a heading that the doc links to.
func (d *Doc) InLinkedHeading(offset int) bool {
	start, end := LineAround(d.Text, offset)
	if byteAt(d.Text, start) != '#' {
		return false
	}
	squash := func(text []byte) string { return strings.Join(english.Words(string(text)), "") }
	if d.fragments == nil {
		d.fragments = map[string]bool{}
		d.Outline().Inlines(d.Text, func(in markup.Inline) {
			if in.Kind != markup.CodeSpan && d.Text[in.Start] == '#' {
				d.fragments[squash(d.Text[in.Start:in.End])] = true
			}
		})
	}
	return d.fragments[squash(d.Text[start:end])]
}

func (d *Doc) outlineUpTo(offset int) *markup.Outline {
	if !d.outlining {
		d.outliner.Reset(d.Path, d.Text)
		d.outlining = true
	}
	return d.outliner.UpTo(offset)
}

// byteAt returns the byte at an offset, or a newline beyond either end.
func byteAt(text []byte, offset int) byte {
	if offset < 0 || offset >= len(text) {
		return '\n'
	}
	return text[offset]
}

// LineAround returns the bounds of an offset's line, cut to reach on each side.
func LineAround(text []byte, offset int) (start, end int) {
	start, end = max(0, offset-reach), min(len(text), offset+reach)
	if i := bytes.LastIndexByte(text[start:offset], '\n'); i >= 0 {
		start += i + 1
	}
	if i := bytes.IndexByte(text[offset:end], '\n'); i >= 0 {
		end = offset + i
	}
	for end > offset && text[end-1] == '\r' {
		end--
	}
	return start, end
}

// SentenceAround returns the bounds of the sentence that holds text[from:to],
// across wrapped lines, and cut to reach on each side.
func SentenceAround(text []byte, from, to int) (start, end int) {
	// A CR is not counted, so that line endings do not move the bounds.
	start = from
	for left := reach; start > 0 && left > 0 && !endsSentence(text, start-1); start-- {
		if text[start-1] != '\r' {
			left--
		}
	}
	end = to
	for left := reach; end < len(text) && left > 0 && !endsSentence(text, end); end++ {
		if text[end] != '\r' {
			left--
		}
	}
	return start, end
}

func endsSentence(text []byte, at int) bool {
	return mayStop[text[at]] && isStop(text, at)
}

// mayStop spares a branch at every space, which no processor can predict.
var mayStop = [256]bool{'.': true, '!': true, '?': true, '\n': true}

func isStop(text []byte, at int) bool {
	switch text[at] {
	case '.', '!', '?':
		next := at + 1
		for next < at+4 && strings.IndexByte(`*_)"`, byteAt(text, next)) >= 0 {
			next++
		}
		// The stop in "e.g. x" ends nothing.
		return byteAt(text, next) <= ' ' && (byteAt(text, at-2) != '.' || !english.IsLetter(byteAt(text, at-1)))
	case '\n':
		return !wraps(text, at)
	}
	return false
}

// wraps reports whether the newline at an offset only breaks a paragraph's line.
func wraps(text []byte, newline int) bool {
	start, _ := LineAround(text, newline)
	before := bytes.Trim(text[start:newline], " \t\r>")
	_, end := LineAround(text, newline+1)
	after := bytes.TrimLeft(text[newline+1:end], " \t>")
	if len(before) == 0 || len(after) == 0 {
		return false
	}
	if last := before[len(before)-1]; last == '|' || before[0] == '#' && byteAt(text, start-1) == '\n' {
		return false
	}
	return !bytes.HasPrefix(before, []byte("```")) && !opensBlock(after)
}

// opensBlock reports whether a line starts an item, a row, a heading or a fence.
func opensBlock(line []byte) bool {
	switch first := line[0]; {
	case first == '|' || first == '#' || first == '=':
		return true
	case first == '"': // a key of JSON
		return bytes.Contains(line, []byte(`":`))
	case first == '}' || first == '{':
		return true
	case first == '-' || first == '*' || first == '+':
		return byteAt(line, 1) <= ' ' || first == '-'
	case first == '`':
		return byteAt(line, 2) == '`' && byteAt(line, 1) == '`'
	case english.IsDigit(first):
		rest := bytes.TrimLeft(line, "0123456789")
		return (byteAt(rest, 0) == '.' || byteAt(rest, 0) == ')') && byteAt(rest, 1) <= ' '
	}
	return bytes.HasPrefix(line, []byte("│")) || bytes.HasPrefix(line, []byte("├")) || bytes.HasPrefix(line, []byte("└"))
}
