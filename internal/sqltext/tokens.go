// Package sqltext reads SQL as it stands in strings, templates and docs: cut
// off, full of placeholders, and in no known dialect. PostgreSQL's parser
// refuses such text, and all that is needed here is which tables a statement names.
package sqltext

import (
	"bytes"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

type tokenKind uint8

const (
	word tokenKind = iota
	quotedName
	punctuation
	opaque // a literal or a placeholder
)

type token struct {
	start, end int // of a name, without its quotes
	kind       tokenKind
	text       string // a name in lower case, or the mark itself
}

func (t token) isName() bool { return t.kind <= quotedName }

// is reports whether the token is a keyword or a mark.
func (t token) is(text string) bool { return t.kind != quotedName && t.text == text }

func wordEnd(text []byte, at int) int {
	for at < len(text) && english.IsNameByte(text[at]) {
		at++
	}
	return at
}

// maxName bounds a quoted name, so that a stray quote swallows little.
const maxName = 128

// tokenize appends the tokens of text[start:end], and the comments it passes.
func (s *Script) tokenize(start, end int) {
	text := s.text[:end]
	add := func(kind tokenKind, from, to int) {
		t := token{start: from, end: to, kind: kind}
		if kind != opaque {
			t.text = strings.ToLower(string(text[from:to]))
		}
		s.tokens = append(s.tokens, t)
	}
	for at := start; at < end; {
		b, rest, next := text[at], text[at:], at+1
		switch {
		case b <= ' ':
		case b == '\\': // an escape of the host language
			if len(rest) > 1 && strings.IndexByte("nrt", rest[1]) >= 0 {
				next++
			}
		case english.IsNameByte(b):
			next = wordEnd(text, at)
			add(word, at, next)
		case bytes.HasPrefix(rest, []byte("--")) && (len(rest) == 2 || !english.IsLetter(rest[2]) || at == start || text[at-1] == '\n'):
			next = at + lineLength(rest)
			s.comments = append(s.comments, [2]int{at, next})
			// sqlc and its kin part queries by such lines, with or without a semicolon.
			if bytes.HasPrefix(rest, []byte("-- name:")) {
				s.tokens = append(s.tokens, token{at, at, punctuation, ";"})
			}
		case bytes.HasPrefix(rest, []byte("/*")):
			next = at + lengthTo(rest, 2, "*/")
			s.comments = append(s.comments, [2]int{at, next})
		case b == '"' || b == '`':
			if to := wordEnd(text, at+1); to > at+1 && to-at < maxName && bytes.HasPrefix(bytes.TrimPrefix(text[to:], []byte(`\`)), rest[:1]) {
				add(quotedName, at+1, to)
				next = to + lengthTo(text[to:], 0, string(b))
			}
		case b == '\'':
			// One that does not close on its line is an apostrophe, or the host's own quote.
			if i := bytes.IndexAny(rest[1:min(len(rest), maxLiteral)], "'\n"); i >= 0 && rest[1+i] == '\'' {
				next = at + i + 2
				add(opaque, at, next)
			}
		case b == '{' || (b == '$' || b == '#') && len(rest) > 1 && rest[1] == '{':
			next = at + placeholderLength(rest)
			add(opaque, at, next)
		case strings.IndexByte(":@$%", b) >= 0 && len(rest) > 1 && english.IsNameByte(rest[1]) && (at == 0 || text[at-1] != '$'):
			next = wordEnd(text, at+1) // a parameter, or the type of a cast
			add(opaque, at, next)
		case b == '%' && len(rest) > 1 && rest[1] == '(':
			next = wordEnd(text, wordEnd(text, at+2)+1)
			next = min(next, end)
			add(opaque, at, next)
		default:
			add(punctuation, at, next)
		}
		at = next
	}
}

const maxLiteral = 4096

// lineLength also stops at the two characters \n, which end a line inside JSON.
func lineLength(text []byte) int {
	for i, b := range text {
		if b == '\n' || b == '\\' && i+1 < len(text) && text[i+1] == 'n' {
			return i
		}
	}
	return len(text)
}

func lengthTo(text []byte, from int, closer string) int {
	if i := bytes.Index(text[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

// placeholderLength measures ${x} or {{ x }}. One that holds a string may hold
// more SQL, so only its opening is taken.
func placeholderLength(text []byte) int {
	depth := 0
	for i, b := range text[:min(len(text), maxName)] {
		switch b {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '`', '\n':
			return i
		}
	}
	return 1
}
