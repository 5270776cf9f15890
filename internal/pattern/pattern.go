// Package pattern compiles what users search for, in any of its four forms, to
// one kind of matcher. Config rules, `preflight match` and checklists all use it.
package pattern

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	regexsyntax "regexp/syntax"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/linematch"
	"github.com/preflight/preflight/internal/syntax"
	"github.com/preflight/preflight/internal/tokens"
)

// A Spec has exactly one of Code, Query, Regex and Tokens. The first two need a
// Language; for the others it chooses the files.
type Spec struct {
	Language           string
	Code, Query, Regex string
	Tokens             []string
}

// A Matcher is a compiled Spec. It is safe for concurrent use.
type Matcher struct {
	language *syntax.Language
	// Find returns byte ranges in order. Its error may be a *syntax.Skipped.
	Find func(text []byte) ([][2]int, error)
}

// Reads reports whether a file is in the matcher's language, if it has one.
func (m *Matcher) Reads(path string) bool {
	return m.language == nil || syntax.OfFile(path) == m.language
}

// Compile checks a spec. An error gives the position in it, where there is one.
func Compile(ctx context.Context, spec Spec) (m *Matcher, err error) {
	m = &Matcher{}
	if spec.Language != "" {
		if m.language, err = syntax.Named(spec.Language); err != nil {
			return nil, err
		}
	}
	switch {
	case spec.Regex != "":
		regex, err := linematch.Compile(spec.Regex)
		if err != nil {
			if bad, ok := errors.AsType[*regexsyntax.Error](err); ok {
				err = fmt.Errorf("bad regex at %s: %s: `%s`", position(spec.Regex, strings.Index(spec.Regex, bad.Expr)), bad.Code, bad.Expr)
			}
			return nil, fmt.Errorf("%w; the syntax is Go's, and a backslash makes a mark literal", err)
		}
		m.Find = func(text []byte) (found [][2]int, _ error) {
			regex.Each(text, func(start, end int) { found = append(found, [2]int{start, end}) })
			return found, nil
		}
	case len(spec.Tokens) > 0:
		words := tokens.New(spec.Tokens, tokens.Options{})
		m.Find = func(text []byte) (found [][2]int, _ error) {
			words.Each(text, func(_, start, end int) { found = append(found, [2]int{start, end}) })
			return found, nil
		}
	case m.language == nil:
		return nil, errors.New("a code pattern or a query needs its language")
	default:
		m.Find, err = compileSyntax(ctx, syntax.Search{Language: m.language.Name, Pattern: spec.Code, Query: spec.Query})
	}
	return m, err
}

func compileSyntax(ctx context.Context, search syntax.Search) (func([]byte) ([][2]int, error), error) {
	literals, err := search.Check(ctx)
	if bad, ok := errors.AsType[*syntax.BadSearch](err); ok {
		kind, source := "pattern", search.Pattern
		if search.Query != "" {
			kind, source = "query", search.Query
		}
		return nil, fmt.Errorf("bad %s %s at %s: %s", search.Language, kind, position(source, bad.Offset), bad.Message)
	}
	return func(text []byte) ([][2]int, error) {
		if slices.ContainsFunc(literals, func(literal string) bool { return !bytes.Contains(text, []byte(literal)) }) {
			return nil, nil
		}
		return search.Find(ctx, text)
	}, err
}

// position spells an offset as line:column.
func position(source string, offset int) string {
	before := source[:min(max(offset, 0), len(source))]
	return fmt.Sprintf("%d:%d", strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))+1)
}
