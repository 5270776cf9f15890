//go:build cgo

package treematch

import (
	"bytes"
	"strings"
)

// goDeclarations cuts Go source before each top-level declaration that starts a line.
// Source whose brackets or quotes do not pair up stays whole.
func goDeclarations(text []byte) [][2]int {
	whole := [][2]int{{0, len(text)}}
	var parts [][2]int
	start, depth, last := 0, 0, byte(';')
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ' ', '\t', '\r':
			continue
		case '\n':
			// After an operator, "func" goes on with the expression above.
			if depth == 0 && strings.IndexByte("=,+-*/%&|^<>!.", last) < 0 && startsGoDeclaration(text[i+1:]) {
				parts, start = append(parts, [2]int{start, i + 1}), i+1
			}
			continue
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"', '\'', '`':
			i = closingQuote(text, i)
		case '/':
			if end := goCommentEnd(text, i); end != i {
				if i = end; i < 0 {
					return whole
				}
				continue
			}
		}
		if i < 0 || depth < 0 {
			return whole
		}
		last = text[i]
	}
	if depth != 0 {
		return whole
	}
	return append(parts, [2]int{start, len(text)})
}

func startsGoDeclaration(line []byte) bool {
	for _, keyword := range []string{"func ", "type ", "var ", "const ", "import "} {
		if bytes.HasPrefix(line, []byte(keyword)) {
			return true
		}
	}
	return false
}

// closingQuote returns the offset of the quote that pairs with the one at open, or -1.
func closingQuote(text []byte, open int) int {
	raw := text[open] == '`'
	for i := open + 1; i < len(text); i++ {
		switch {
		case text[i] == text[open]:
			return i
		case raw:
		case text[i] == '\\':
			i++
		case text[i] == '\n':
			return -1
		}
	}
	return -1
}

// goCommentEnd returns the offset of the last byte of the comment at slash: slash
// itself if none starts there, and -1 if it never ends.
func goCommentEnd(text []byte, slash int) int {
	switch rest := text[slash:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return slash + len(line) - 1
	case bytes.HasPrefix(rest, []byte("/*")):
		body, _, closed := bytes.Cut(rest[2:], []byte("*/"))
		if !closed {
			return -1
		}
		return slash + len(body) + 3
	}
	return slash
}
