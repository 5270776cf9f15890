// Package syntax parses code with tree-sitter. A grammar is C that can abort or
// stall on odd input, so all parsing is done in child processes, and a file that
// kills one is only skipped.
package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Language is one that has a grammar.
type Language struct {
	Name       string
	aliases    []string
	extensions []string
}

var languages = []*Language{
	{"go", []string{"golang"}, []string{".go"}},
	{"javascript", []string{"js", "jsx"}, []string{".js", ".jsx", ".mjs", ".cjs"}},
	{"typescript", []string{"ts"}, []string{".ts", ".mts", ".cts"}},
	{"tsx", nil, []string{".tsx"}},
	{"python", []string{"py"}, []string{".py", ".pyi"}},
	{"ruby", []string{"rb"}, []string{".rb", ".rake", ".gemspec"}},
	{"rust", []string{"rs"}, []string{".rs"}},
	{"java", nil, []string{".java"}},
	{"kotlin", []string{"kt"}, []string{".kt", ".kts"}},
	{"swift", nil, []string{".swift"}},
	{"c", nil, []string{".c", ".h"}},
	{"bash", []string{"sh", "shell"}, []string{".sh", ".bash", ".bats"}},
}

// Named returns the language with a name or an alias.
func Named(name string) (*Language, error) {
	var names []string
	for _, l := range languages {
		if typed := strings.ToLower(strings.TrimSpace(name)); l.Name == typed || slices.Contains(l.aliases, typed) {
			return l, nil
		}
		names = append(names, l.Name)
	}
	return nil, fmt.Errorf("%q is not a language; use one of %s", name, strings.Join(names, ", "))
}

// OfFile returns the language of a file, or nil.
func OfFile(name string) *Language {
	extension := path.Ext(name)
	for _, l := range languages {
		if slices.Contains(l.extensions, extension) {
			return l
		}
	}
	return nil
}

// Family is the same for languages whose files call each other.
func (l *Language) Family() string {
	if l.Name == "typescript" || l.Name == "tsx" {
		return "javascript"
	}
	return l.Name
}
