package markup

import (
	"bytes"

	"github.com/preflight/preflight/internal/english"
)

// maxDepth bounds nesting, so that unclosed <details> cannot make Above slow.
const maxDepth = 16

type parser struct {
	Outline
	text []byte

	marker                 byte   // repeated before a heading
	underlines             []byte // repeated under a heading, by level
	asciiDoc, restructured bool

	current     int   // the innermost open heading
	details     []int // what current was at each open <details>
	fenceMark   byte
	fenceLength int // 0 outside a fence
}

// line reads one line, and reports whether it is plain text.
func (p *parser) line(previous, start, end int) bool {
	at := start
	for at < end && (p.text[at] == ' ' || p.text[at] == '\t' || p.text[at] == '>') {
		at++
	}
	if at == end || p.text[at] == '\r' {
		return false
	}
	if p.fenceLength == 0 {
		at += markerBeforeFence(p.text[at:end])
	}
	switch first := p.text[at]; {
	case english.IsLetter(first):
		return p.fenceLength == 0
	case first == '|', first == '-' && at+1 < end && p.text[at+1] == ' ':
		return false
	}
	line := bytes.TrimRight(p.text[at:end], " \t\r")
	first, run := line[0], 1
	for run < len(line) && line[run] == first {
		run++
	}
	whole := run == len(line)
	switch {
	case p.fenceLength > 0:
		if first == p.fenceMark && run >= p.fenceLength && whole {
			p.Fences[len(p.Fences)-1].End, p.fenceLength = end, 0
		}
	case p.opensFence(line, run):
		p.fenceMark, p.fenceLength = first, run
		p.Fences = append(p.Fences, Fence{Start: start, End: len(p.text), Language: language(line[run:])})
	case first == p.marker && run <= 6 && !whole && (line[run] == ' ' || line[run] == '\t') && at-start < 4:
		p.open(start, run, bytes.TrimRight(line[run:], "# "))
	case whole && run >= 3 && at == start:
		p.underline(previous, start, first)
	case first == '<':
		p.tags(start, line)
	default:
		return len(line) < 2 || line[1] != ' '
	}
	return false
}

// markerBeforeFence measures the "- " or "1. " of an item that starts with a fence.
func markerBeforeFence(line []byte) int {
	for _, n := range [...]int{2, 3} {
		if len(line) > n+2 && line[n+2] == '`' && string(line[n-1:n+2]) == " ``" && !english.IsLetter(line[0]) && line[n-2] != ' ' && line[0] != '#' {
			return n
		}
	}
	return 0
}

func (p *parser) opensFence(line []byte, run int) bool {
	switch {
	case p.restructured || run < 3:
		return false
	case line[0] == '`':
		return bytes.IndexByte(line[run:], '`') < 0
	case p.asciiDoc:
		return (line[0] == '-' || line[0] == '.') && run >= 4 && run == len(line)
	default:
		return line[0] == '~'
	}
}

func language(info []byte) string {
	words := english.Words(string(info[:min(len(info), 40)]))
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func (p *parser) underline(previous, start int, mark byte) {
	if previous < 0 {
		return
	}
	// In reStructuredText any mark will do, and the order of first use gives the level.
	if p.restructured && !english.IsDigit(mark) && bytes.IndexByte(p.underlines, mark) < 0 {
		p.underlines = append(p.underlines, mark)
	}
	if level := bytes.IndexByte(p.underlines, mark); level >= 0 {
		p.open(previous, level+1, p.text[previous:start])
	}
}

func (p *parser) tags(start int, line []byte) {
	if bytes.HasPrefix(line, []byte("<details")) {
		p.details = append(p.details, p.current)
	}
	if i := bytes.Index(line, []byte("<summary")); i >= 0 && len(p.details) > 0 && len(p.details) < maxDepth {
		title := p.text[start:min(len(p.text), start+i+maxTitle)]
		title, _, _ = bytes.Cut(title, []byte("</summary"))
		p.current = p.details[len(p.details)-1]
		p.push(Heading{Title: title, Start: start, IsSummary: true})
	}
	if bytes.Contains(line, []byte("</details")) && len(p.details) > 0 {
		p.current, p.details = p.details[len(p.details)-1], p.details[:len(p.details)-1]
		p.turns = append(p.turns, turn{start + len(line), p.current})
	}
	if len(line) > 4 && line[1] == 'h' && line[2] >= '1' && line[2] <= '6' {
		p.open(start, int(line[2]-'0'), line)
	}
}

func (p *parser) open(start, level int, title []byte) {
	// A summary has level 0, so headings inside its <details> stay under it.
	for p.current >= 0 && p.Headings[p.current].Level >= level {
		p.current = p.Headings[p.current].parent
	}
	p.push(Heading{
		Title:   bytes.TrimSpace(title[:min(len(title), maxTitle)]),
		Level:   level,
		Start:   start,
		IsTitle: level == 1 && len(p.Headings) == 0,
	})
}

func (p *parser) push(h Heading) {
	h.parent, p.current = p.current, len(p.Headings)
	p.Headings = append(p.Headings, h)
	p.turns = append(p.turns, turn{h.Start, p.current})
}
