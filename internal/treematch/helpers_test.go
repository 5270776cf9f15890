//go:build cgo

package treematch

import (
	"context"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

var grammars = map[string]*sitter.Language{
	"bash": bash.GetLanguage(), "c": c.GetLanguage(), "go": golang.GetLanguage(), "java": java.GetLanguage(),
	"javascript": javascript.GetLanguage(), "kotlin": kotlin.GetLanguage(), "python": python.GetLanguage(),
	"ruby": ruby.GetLanguage(), "rust": rust.GetLanguage(), "swift": swift.GetLanguage(),
	"tsx": tsx.GetLanguage(), "typescript": typescript.GetLanguage(),
}

func parserFor(language string) Parse {
	return func(text []byte) (*sitter.Tree, error) {
		parser := sitter.NewParser()
		defer parser.Close()
		parser.SetLanguage(grammars[language])
		return parser.ParseCtx(context.Background(), nil, text)
	}
}

func compile(language, pattern string) (*Matcher, error) {
	return CompilePattern(language, grammars[language], parserFor(language), pattern)
}

// checkMarked expects m to find what stands between « and », and nothing else.
func checkMarked(t *testing.T, m *Matcher, language, marked string) {
	t.Helper()
	text := strings.NewReplacer("«", "", "»", "").Replace(marked)
	found, err := m.Find(parserFor(language), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	marks := make([]string, len(text)+1)
	for _, at := range found {
		marks[at[0]] += "«"
		marks[at[1]] = "»" + marks[at[1]]
	}
	var got strings.Builder
	for i, mark := range marks {
		got.WriteString(mark + text[i:min(i+1, len(text))])
	}
	if got.String() != marked {
		t.Errorf("got  %q\nwant %q", &got, marked)
	}
}
