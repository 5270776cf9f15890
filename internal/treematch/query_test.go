//go:build cgo

package treematch

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

var queryCases = []struct {
	query, marked string
	literals      []string
}{
	{`(call_expression)`, "«f(«g()»)»; h", nil},
	{"(number) ; @not (a capture\n\"if\" [(true) (null)]", "«if» («1») f(«true», «null», a)", nil},
	{`(call_expression function: (identifier) @f (#eq? @f "g")) @call`, "f(«g()»)", []string{"g"}},
	{`(call_expression function: (_) @match (#not-eq? @match "g")) @call`, "«f»(g())", nil},
	{`(identifier) @a (#eq? @a "b") (number)`, "a; «b»; «1»", nil},
	{`((identifier) @a (#match? @a "^a\\d") (#not-match? @a "2"))`, "«a1»; a2; ba1", nil},
	{`((identifier) @a (#any-of? @a "a" "b" "#c"))`, "«a»; «b»; c", nil},
	{`((identifier) @a (#not-any-of? @a "a" "b"))`, "a; b; «c»", nil},
	{`(binary_expression left: (_) @l right: (_) @r (#eq? @l @r)) @all`, "«a + a»; a + b", nil},
	{`(arguments (identifier)? @a (#eq? @a "x")) @match`, "f«()»", nil},
	{`([(identifier) @a (number) @n] (#eq? @a "x"))`, "y; «1»", nil},
}

func TestQueries(t *testing.T) {
	for _, tt := range queryCases {
		t.Run(tt.query, func(t *testing.T) {
			m, err := CompileQuery(grammars["javascript"], tt.query)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(m.Literals(), tt.literals) {
				t.Errorf("the literals are %q, want %q", m.Literals(), tt.literals)
			}
			checkMarked(t, m, "javascript", tt.marked)
		})
	}
}

func TestBadQueriesGiveTheirPosition(t *testing.T) {
	for _, tt := range []struct {
		query, message string
		offset         int
	}{
		{"", "no pattern", 0},
		{"(nothing)", `no node type "nothing"`, 1},
		{`((#eq? a ""))`, "no node before", 2},
		{"(number", "S-expression", 7},
		{`((number) @n (#is? @n "a"))`, "unknown predicate #is?", 14},
		{`((number) @n (#eq? @n))`, "takes a capture", 14},
		{`((number) @n (#eq? @m "a"))`, "@m", 20},
		{`((number) @n (#eq? @n "1") (#match? @n "("))`, "regular expression", 28},
	} {
		_, err := CompileQuery(grammars["javascript"], tt.query)
		if e, ok := errors.AsType[*Error](err); !ok || e.Offset != tt.offset || !strings.Contains(e.Message, tt.message) {
			t.Errorf("%q: got %#v, want %q at %d", tt.query, err, tt.message, tt.offset)
		}
	}
}

func FuzzCompileQuery(f *testing.F) {
	for _, tt := range queryCases {
		f.Add(tt.query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		m, err := CompileQuery(grammars["javascript"], query)
		if err != nil {
			checkPosition(t, err, query)
		} else if _, err := m.Find(parserFor("javascript"), []byte("f(g(1), a + b, x)")); err != nil {
			t.Error(err)
		}
	})
}
