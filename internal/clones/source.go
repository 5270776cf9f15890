package clones

import (
	"bytes"
	"iter"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lexical"
)

// withoutComments returns a copy of source with its comments and docstrings
// blanked. Offsets stay as they were.
func withoutComments(language *lexical.Language, source []byte) []byte {
	code := bytes.Clone(source)
	for _, r := range language.Regions(source, 0, len(source)) {
		start, end := r.Start, r.End
		switch before := source[:start]; {
		case r.Kind == lexical.String && isDocstring(before):
			start, end = start-3, end+3
		case r.Kind == lexical.String:
			continue
		case bytes.HasSuffix(before, []byte("/*")):
			start, end = start-2, end+2
		default:
			start = len(bytes.TrimRight(bytes.TrimSuffix(before, []byte(" ")), "/#-"))
		}
		for i := start; i < min(end, len(code)); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return code
}

// isDocstring reports whether the text before a string makes it the first statement of a block.
func isDocstring(before []byte) bool {
	return (bytes.HasSuffix(before, []byte(`"""`)) || bytes.HasSuffix(before, []byte("'''"))) &&
		bytes.HasSuffix(bytes.TrimRight(before[:len(before)-3], " \t\r\n"), []byte(":"))
}

// tokens yields words and single marks. It leaves out the marks that formatters
// add, drop and exchange.
func tokens(code []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := 0; at < len(code); {
			start, b := at, code[at]
			at++
			if b <= ' ' || b == ',' || b == ';' || b == '"' || b == '\'' || b == '`' {
				continue
			}
			for english.IsNameByte(b) && at < len(code) && english.IsNameByte(code[at]) {
				at++
			}
			if !yield(code[start:at]) {
				return
			}
		}
	}
}

// wordOffsets yields where a word, which is not empty, stands whole in text.
func wordOffsets(text, word []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end := 0; ; {
			i := bytes.Index(text[end:], word)
			if i < 0 {
				return
			}
			start := end + i
			end = start + len(word)
			isWhole := (start == 0 || !english.IsNameByte(text[start-1])) && (end == len(text) || !english.IsNameByte(text[end]))
			if isWhole && !yield(start) {
				return
			}
		}
	}
}

// A line is a line of a function that holds code.
type line struct {
	offset int    // from the function's first line
	text   string // trimmed, as written
	tokens []string
	key    uint64 // of the tokens
}

// codeLines returns the lines of source that hold code.
func codeLines(language *lexical.Language, source []byte) []line {
	code := withoutComments(language, source)
	var lines []line
	at, offset := 0, 0
	for row := range bytes.Lines(code) {
		l := line{offset: offset, text: string(bytes.TrimSpace(source[at : at+len(row)]))}
		for token := range tokens(row) {
			l.tokens = append(l.tokens, string(token))
		}
		if len(l.tokens) > 0 {
			l.key = xxhash.Sum64String(strings.Join(l.tokens, " "))
			lines = append(lines, l)
		}
		at, offset = at+len(row), offset+1
	}
	return lines
}

// wholeLines returns a function's text, widened to the ends of its lines.
func wholeLines(text []byte, f Function) []byte {
	return text[lineStart(text, f.Start):lineEnd(text, max(f.Start, f.End-1))]
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset of the next line feed, or the end of the text.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

// site points at one of a function's lines.
func (f *File) site(function Function, l line) Site {
	return Site{f.Path, function, 1 + bytes.Count(f.Text[:function.Start], []byte("\n")) + l.offset, l.text}
}

// keysOf counts how often each line occurs.
func keysOf(lines []line) map[uint64]int {
	keys := make(map[uint64]int, len(lines))
	for _, l := range lines {
		keys[l.key]++
	}
	return keys
}
