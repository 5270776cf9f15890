package text

import (
	"bytes"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/finding"
)

// maxQuote is the most characters of a line that a span quotes.
const maxQuote = 200

// A Locator places offsets of one decoded text. Offsets may come in any order;
// each costs its distance from the one before, so rising ones cost one pass in
// all. A Locator is not safe for concurrent use.
type Locator struct {
	path string
	text []byte

	// The lines last used, the latest first. There are several so that a look
	// at the neighbours of a very long line does not lose what is known of it.
	recent [4]line
	known  int

	counted, lineEnds int // text[:counted] holds lineEnds LFs
}

type line struct {
	start, end, lf int

	// The rest is worked out for the first span; number is 0 until then.
	number             int
	hash               string
	trimStart, trimEnd int
	counted, chars     int // text[start:counted] holds chars characters
}

// Reset points the locator at another file.
func (l *Locator) Reset(path string, text []byte) {
	*l = Locator{path: path, text: text}
}

// Line returns the bounds of the line that holds offset, without CR or LF.
// A line end belongs to the line that it ends.
func (l *Locator) Line(offset int) (start, end int) {
	ln := l.lineAt(offset)
	return ln.start, ln.end
}

// Span places text[start:end], cut at the end of its first line. The result
// shares no memory with the text.
func (l *Locator) Span(start, end int) finding.Span {
	ln := l.lineAt(start)
	if ln.number == 0 {
		l.describe(ln)
	}
	span := finding.Span{Path: l.path, Line: ln.number, Offset: start, LineHash: ln.hash}
	start = min(start, ln.end)
	end = clamp(end, start, ln.end)

	ln.chars += countBetween(l.text, ln.counted, start, countChars)
	ln.counted = start
	span.Column = ln.chars + 1
	span.EndColumn = span.Column + countChars(l.text[start:end])
	span.ByteColumn, span.EndByteColumn = start-ln.start+1, end-ln.start+1

	trimmed := l.text[ln.trimStart:ln.trimEnd]
	span.Text, span.MarkStart, span.MarkEnd = quote(trimmed,
		clamp(start-ln.trimStart, 0, len(trimmed)), clamp(end-ln.trimStart, 0, len(trimmed)))
	return span
}

func (l *Locator) lineAt(offset int) *line {
	i := 0
	for i < l.known && (offset < l.recent[i].start || offset > l.recent[i].lf) {
		i++
	}
	if i == l.known {
		l.known = min(l.known+1, len(l.recent))
		i = l.known - 1
		start, end, lf := LineAround(l.text, offset)
		l.recent[i] = line{start: start, end: end, lf: lf}
	}
	for ; i > 0; i-- {
		l.recent[i], l.recent[i-1] = l.recent[i-1], l.recent[i]
	}
	return &l.recent[0]
}

func (l *Locator) describe(ln *line) {
	l.lineEnds += countBetween(l.text, l.counted, ln.start, countLineEnds)
	l.counted = ln.start
	ln.number = l.lineEnds + 1
	ln.counted = ln.start
	ln.trimStart = ln.end - len(bytes.TrimLeftFunc(l.text[ln.start:ln.end], isSpace))
	ln.trimEnd = ln.trimStart + len(bytes.TrimRightFunc(l.text[ln.trimStart:ln.end], isSpace))
	ln.hash = LineHash(l.text[ln.trimStart:ln.trimEnd])
}

// quote cuts line to maxQuote characters round line[start:end], and returns
// where that part now is.
func quote(line []byte, start, end int) (text string, markStart, markEnd int) {
	if len(line) <= maxQuote {
		return string(line), start, end
	}
	end, room := forward(line[:end], start, maxQuote)
	from, unused := backward(line, start, room/2)
	to, unused := forward(line, end, room-room/2+unused)
	from, _ = backward(line, from, unused)
	return string(line[from:to]), start - from, end - from
}

// forward steps over up to n characters, and returns how many it could not.
func forward(line []byte, at, n int) (offset, unused int) {
	for ; n > 0 && at < len(line); n-- {
		_, size := utf8.DecodeRune(line[at:])
		at += size
	}
	return at, n
}

func backward(line []byte, at, n int) (offset, unused int) {
	for ; n > 0 && at > 0; n-- {
		if at--; line[at] >= utf8.RuneSelf {
			_, size := utf8.DecodeLastRune(line[:at+1])
			at -= size - 1
		}
	}
	return at, n
}

// countBetween is negative when to is before from.
func countBetween(text []byte, from, to int, count func([]byte) int) int {
	if to < from {
		return -count(text[to:from])
	}
	return count(text[from:to])
}

func countLineEnds(b []byte) int { return bytes.Count(b, []byte{'\n'}) }

// countChars counts first bytes, so that counts add up wherever text is cut.
func countChars(b []byte) int {
	n := 0
	for _, c := range b {
		if utf8.RuneStart(c) {
			n++
		}
	}
	return n
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
