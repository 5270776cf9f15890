package replay

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// hole stands for text that is known only when the script runs. PostgreSQL reads
// it as a letter, so most statements with holes still parse, and a hole does no
// harm unless it lands in a name that matters.
const hole = "\uE000"

func hasHole(text string) bool { return strings.Contains(text, hole) }

type tokenKind uint8

const (
	noToken tokenKind = iota
	word
	quotedName
	stringLiteral
	number
	symbol // one character, or "::", ":=" or ".."
)

type token struct {
	kind       tokenKind
	text       string // a name as PostgreSQL reads it; anything else as written
	start, end int
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// is reports whether t is one of these keywords or symbols.
func (t token) is(texts ...string) bool {
	return t.kind != quotedName && slices.Contains(texts, t.text)
}

type tokens []token

// at returns no token for an index that is out of range.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) has(texts ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is(texts...) })
}

// skip drops any leading tokens that are among texts.
func (ts tokens) skip(texts ...string) tokens {
	for ts.at(0).is(texts...) {
		ts = ts[1:]
	}
	return ts
}

func (ts tokens) after(n int) tokens { return ts[min(n, len(ts)):] }

// index finds the first of texts outside brackets and CASE, or else the end.
func (ts tokens) index(texts ...string) int {
	depth := 0
	for i, t := range ts {
		switch {
		case depth == 0 && t.is(texts...):
			return i
		case ts.at(i-1).is(".", "as") && t.kind == word: // a keyword used as a name
		case t.is("(", "[", "case"):
			depth++
		case t.is(")", "]", "end") && depth > 0:
			depth--
		}
	}
	return len(ts)
}

// A lexer finds tokens where PostgreSQL does, but never fails: what is left open
// runs to the end, for the parser to complain of.
type lexer struct {
	src string
	at  int
}

func tokenize(src string) tokens {
	var all tokens
	l := lexer{src: src}
	for t := l.next(); t.kind != noToken; t = l.next() {
		all = append(all, t)
	}
	return all
}

func (l *lexer) next() token {
	l.skipSpace()
	rest := l.src[l.at:]
	if rest == "" {
		return token{start: l.at, end: l.at}
	}
	kind, length := measureToken(rest)
	t := token{kind, rest[:length], l.at, l.at + length}
	l.at = t.end
	switch kind {
	case word:
		t.text = truncateName(lowerASCII(t.text))
	case quotedName:
		t.text = truncateName(strings.ReplaceAll(strings.TrimSuffix(t.text[1:], `"`), `""`, `"`))
	}
	return t
}

// restOfLine consumes the line but not its end.
func (l *lexer) restOfLine() string {
	line, _, _ := strings.Cut(l.src[l.at:], "\n")
	l.at += len(line)
	return line
}

func (l *lexer) skipSpace() {
	for l.at < len(l.src) {
		switch rest := l.src[l.at:]; {
		case rest[0] == ' ' || '\t' <= rest[0] && rest[0] <= '\r':
			l.at++
		case strings.HasPrefix(rest, "--"):
			l.restOfLine()
		case strings.HasPrefix(rest, "/*"):
			length, closed := commentLength(rest)
			if !closed {
				return
			}
			l.at += length
		default:
			return
		}
	}
}

func measureToken(text string) (tokenKind, int) {
	switch c := text[0]; {
	case c == '\'':
		return stringLiteral, quotedLength(text, false)
	case c == '"':
		return quotedName, quotedLength(text, false)
	case c|0x20 == 'e' && strings.HasPrefix(text[1:], "'"):
		return stringLiteral, 1 + quotedLength(text[1:], true)
	case isLetter(c):
		return word, span(text, func(c byte) bool { return isAlnum(c) || c == '$' })
	case isDigit(c):
		return number, span(text, isDigit)
	case c == '$':
		if length := dollarQuotedLength(text); length > 0 {
			return stringLiteral, length
		}
	case strings.HasPrefix(text, "/*"): // never closed
		return stringLiteral, len(text)
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, ":="), strings.HasPrefix(text, ".."):
		return symbol, 2
	}
	return symbol, 1
}

func quotedLength(text string, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\':
			i++
		case text[i] != text[0]:
		case strings.HasPrefix(text[i+1:], text[:1]):
			i++
		case backslashes && continuation(text[i+1:]) > 0:
			i += continuation(text[i+1:])
		default:
			return i + 1
		}
	}
	return len(text)
}

// continuation measures up to a quote that reopens a string on a later line.
func continuation(text string) int {
	space := span(text, func(c byte) bool { return c <= ' ' })
	if strings.Contains(text[:space], "\n") && strings.HasPrefix(text[space:], "'") {
		return space + 1
	}
	return 0
}

// dollarQuotedLength is 0 if the dollar sign opens no string.
func dollarQuotedLength(text string) int {
	end := 1 + span(text[1:], isAlnum)
	if end == len(text) || text[end] != '$' || isDigit(text[1]) {
		return 0
	}
	tag := text[:end+1]
	if inside := strings.Index(text[len(tag):], tag); inside >= 0 {
		return inside + 2*len(tag)
	}
	return len(text)
}

func commentLength(text string) (length int, closed bool) {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			if depth--; depth == 0 {
				return i + 2, true
			}
			i++
		}
	}
	return len(text), false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func span(text string, in func(byte) bool) int {
	i := 0
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

// lowerASCII folds as PostgreSQL does in UTF-8, where other letters keep their case.
func lowerASCII(text string) string {
	isUpper := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	if span(text, func(c byte) bool { return !isUpper(c) }) == len(text) {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

// truncateName keeps the whole characters that fit in 63 bytes.
func truncateName(name string) string {
	end := 63
	if len(name) <= end {
		return name
	}
	if hasHole(name) {
		return hole
	}
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end]
}

func quoteName(name string) string    { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
func quoteLiteral(text string) string { return `'` + strings.ReplaceAll(text, `'`, `''`) + `'` }
