// Package skim lists the functions of a Go, JavaScript, TypeScript or Python
// file from their first lines and their indentation. That is all that the search
// for copies needs, and a syntax tree takes many times as long to give it.
package skim

import (
	"bytes"
	"strings"

	"github.com/preflight/preflight/internal/lexical"
	"github.com/preflight/preflight/internal/syntax"
)

// A header reads a definition that opens where code starts. It returns the name,
// and an offset up to which the definition surely runs; or no name.
type header func(code cursor) (name []byte, through int)

var headers = map[string]header{"go": goHeader, "javascript": scriptHeader, "python": pythonHeader}

// Outline returns a file's definitions, with their names and places alone. It
// reports false for a language that only a parser can read.
func Outline(language *syntax.Language, text []byte) (syntax.Outline, bool) {
	readHeader := headers[language.Family()]
	if readHeader == nil {
		return syntax.Outline{}, false
	}
	code := masked(lexical.Named(language.Family()), text)
	var (
		found []syntax.Definition
		open  []block
	)
	at, number, lastEnd := 0, 0, 0
	closeBlock := func() {
		found[open[len(open)-1].index].End, open = lastEnd, open[:len(open)-1]
	}
	for row := range bytes.Lines(code) {
		margin := indentOf(row)
		start, statement := at+margin, bytes.TrimSpace(row[margin:])
		at, number = at+len(row), number+1
		if len(statement) == 0 {
			continue
		}
		for len(open) > 0 && open[len(open)-1].endsBefore(start, margin, statement) {
			closeBlock()
		}
		lastEnd = start + len(statement)
		if name, through := readHeader(cursor{code, start}); len(name) > 0 {
			open = append(open, block{len(found), margin, through, language.Name == "go"})
			found = append(found, syntax.Definition{Name: string(name), Start: start, Line: number})
		}
	}
	for len(open) > 0 {
		closeBlock()
	}
	return syntax.Outline{Definitions: found}, true
}

// A block is a definition whose end has not been met.
type block struct {
	index, margin, through int
	hasLabels              bool
}

func (b block) endsBefore(start, margin int, statement []byte) bool {
	switch first := statement[0]; {
	case start < b.through || margin > b.margin || first == stringByte:
		return false
	case margin == b.margin:
		return strings.IndexByte("{})]>", first) < 0 && (!b.hasLabels || !isLabel(statement))
	}
	return true
}

// isLabel reports whether a line is a label, which gofmt sets at the margin.
func isLabel(statement []byte) bool {
	c := cursor{code: statement}
	return len(c.word()) > 0 && c.accept(":") && c.peek() == 0
}

func indentOf(row []byte) (n int) {
	for n < len(row) && (row[n] == ' ' || row[n] == '\t') {
		n++
	}
	return n
}

// stringByte stands for each byte of a string, so that a line which goes on with
// one is neither blank nor a statement.
const stringByte = 1

// masked returns a copy of text in which comments are blank and strings hold no code.
func masked(language *lexical.Language, text []byte) []byte {
	code := bytes.Clone(text)
	for _, r := range language.Regions(text, 0, len(text)) {
		start, end, fill := r.Start, r.End, byte(' ')
		switch before := text[:start]; {
		case r.Kind == lexical.String:
			end, fill = end+1, stringByte // its closing quote may open a line
		case bytes.HasSuffix(before, []byte("/*")):
			start, end = start-2, end+2
		case bytes.HasSuffix(before, []byte("//")):
			start -= 2
		default:
			start--
		}
		for i := start; i < min(end, len(code)); i++ {
			if code[i] != '\n' {
				code[i] = fill
			}
		}
	}
	return code
}
