package syntax

import (
	"context"
	"errors"
	"fmt"
)

// MaxFileSize is the most that is parsed: a tree takes over a hundred times its text.
const MaxFileSize = 1 << 20

// ErrNoParser is the error of everything here in a build without cgo.
var ErrNoParser = errors.New("this build has no syntax parsers, since it was made without cgo; " +
	"build with CGO_ENABLED=1 and a C compiler, or use a regex")

// Skipped is the error for a file that could not be parsed. The run can go on.
type Skipped struct{ Reason string }

func (s *Skipped) Error() string { return s.Reason }

// BadSearch is the error for a pattern or a query that does not compile.
type BadSearch struct {
	Offset  int // in its text
	Message string
}

func (b *BadSearch) Error() string { return b.Message }

// A Search is a code pattern or a tree-sitter query, in one language.
type Search struct {
	Language       string
	Pattern, Query string
}

// Check compiles a search, and returns strings that every matching file holds.
func (s Search) Check(ctx context.Context) (literals []string, err error) {
	response, err := ask(ctx, &request{Task: checkSearch, Search: s})
	if skipped, ok := errors.AsType[*Skipped](err); ok {
		return nil, &BadSearch{Message: skipped.Reason + "; write it more simply"}
	}
	return response.Literals, err
}

// Find returns the byte ranges that match, in order.
func (s Search) Find(ctx context.Context, text []byte) ([][2]int, error) {
	response, err := ask(ctx, &request{Task: findMatches, Search: s, Text: text})
	return response.Ranges, err
}

// A Definition is a function or a method, or a function literal that is given a name.
type Definition struct {
	Name       string
	Owner      string // its receiver or class
	Start, End int
	Line       int
	Parameters string
	Public     bool
	// Binding says what outside the code fixes its shape, such as a decorator.
	Binding string
}

// An Outline is what a file defines and calls.
type Outline struct {
	Definitions []Definition // in order; they may nest
	Calls       []string     // names, each once, if they were asked for
}

// Enclosing returns the innermost definition that holds any of text[start:end], or nil.
func (o Outline) Enclosing(start, end int) *Definition {
	var inner *Definition
	for i := range o.Definitions {
		if d := &o.Definitions[i]; d.Start < end && start < d.End {
			inner = d
		}
	}
	return inner
}

// OutlineOf parses a file. It is empty in a language that HasOutlines refuses.
func OutlineOf(ctx context.Context, language *Language, text []byte, calls bool) (Outline, error) {
	response, err := ask(ctx, &request{Task: outlineFile, Search: Search{Language: language.Name}, Text: text, Calls: calls})
	return response.Outline, err
}

// HasOutlines reports whether the language's definitions can be listed.
func (l *Language) HasOutlines() bool { return l != nil && outlineQueries[l.Name].definitions != "" }

func tooLarge(size int) error {
	return &Skipped{fmt.Sprintf("it has %d bytes, and files over 1 MiB are not parsed", size)}
}
