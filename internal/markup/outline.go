// Package markup finds the structure that decides what a line of a doc means:
// its headings, code fences and comments. It is one pass over line starts,
// since a full Markdown parser costs more than the rest of a scan.
package markup

import (
	"bytes"
	"iter"
	"path"
	"sort"
	"strings"
)

// maxTitle bounds the part of a heading that is kept.
const maxTitle = 300

// A Heading opens a section. A <summary> is the heading of its <details>.
type Heading struct {
	Title []byte // part of the text
	Level int    // 1 is the outermost
	Start int    // of its line
	// IsTitle marks the heading that names the whole document.
	IsTitle bool
	// IsSummary marks a <summary>.
	IsSummary bool
	parent    int
}

// A Fence is a block of code, from its opening line to the end of its closing one.
type Fence struct {
	Start, End int
	Language   string
}

// An Outline answers questions about offsets in one text.
type Outline struct {
	Headings []Heading
	Fences   []Fence
	// turns lists the offsets at which the innermost heading changes.
	turns []turn
}

type turn struct{ offset, heading int }

// Above yields the headings that an offset is under, innermost first.
func (o *Outline) Above(offset int) iter.Seq[*Heading] {
	return func(yield func(*Heading) bool) {
		i := sort.Search(len(o.turns), func(i int) bool { return o.turns[i].offset > offset })
		if i == 0 {
			return
		}
		for h := o.turns[i-1].heading; h >= 0 && yield(&o.Headings[h]); {
			h = o.Headings[h].parent
		}
	}
}

// FenceAt returns the code block that holds an offset, or nil.
func (o *Outline) FenceAt(offset int) *Fence {
	i := sort.Search(len(o.Fences), func(i int) bool { return o.Fences[i].End > offset })
	if i < len(o.Fences) && o.Fences[i].Start <= offset {
		return &o.Fences[i]
	}
	return nil
}

// Parse outlines Markdown, or reStructuredText or AsciiDoc by the file's name.
func Parse(name string, text []byte) *Outline {
	var r Reader
	r.Reset(name, text)
	return r.UpTo(len(text))
}

// A Reader outlines a text only as far as it is asked to.
type Reader struct {
	p        parser
	next     int // the start of the first line not read
	previous int // the start of the last line, if an underline would make it a heading
}

// Reset starts on another text, in the memory of the last outline.
func (r *Reader) Reset(name string, text []byte) {
	p := &r.p
	empty := Outline{Headings: p.Headings[:0], Fences: p.Fences[:0], turns: p.turns[:0]}
	*p = parser{Outline: empty, text: text, current: -1, marker: '#', underlines: []byte("=-")}
	switch strings.ToLower(path.Ext(name)) {
	case ".adoc", ".asciidoc":
		p.marker, p.underlines, p.asciiDoc = '=', nil, true
	case ".rst":
		p.marker, p.underlines, p.restructured = 0, nil, true
	}
	r.next, r.previous = FrontMatterEnd(text), -1
}

// UpTo returns an outline that has every heading and fence that starts by an offset.
func (r *Reader) UpTo(offset int) *Outline {
	text := r.p.text
	// The line after the offset's own may underline it.
	for r.next < len(text) && (r.next <= offset || r.previous >= 0 && r.previous <= offset) {
		start, end := r.next, len(text)
		if i := bytes.IndexByte(text[start:], '\n'); i >= 0 {
			end = start + i
		}
		if r.p.line(r.previous, start, end) {
			r.previous = start
		} else {
			r.previous = -1
		}
		r.next = end + 1
	}
	return &r.p.Outline
}

// FrontMatterEnd returns the offset after a leading YAML block, or 0.
func FrontMatterEnd(text []byte) int {
	if !bytes.HasPrefix(text, []byte("---\n")) && !bytes.HasPrefix(text, []byte("---\r\n")) {
		return 0
	}
	if i := bytes.Index(text[3:], []byte("\n---")); i >= 0 {
		return 3 + i + len("\n---")
	}
	return 0
}
