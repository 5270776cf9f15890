package refs

import (
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/tree"
)

func FuzzReaders(f *testing.F) {
	f.Add("# A {#b}\n[a](<b c> \"d\") `x.someName()` ``a`b`` <a href=\"e\">\n[f]: g.md\n\n    h\nThe two ways:\n1. a\n\nx: y\ninclude z\n`make -s a`")
	empty, err := tree.Working(f.Context(), f.TempDir(), nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, done := claim.Doc{Path: "a.md", Text: []byte(text)}, 0
		doc.Outline().Inlines(doc.Text, func(in markup.Inline) {
			if in.Start < done || in.End > len(text) {
				t.Fatalf("%+v is out of order in %q", in, text)
			}
			done = in.Start
			asPath(doc.Text[in.Start:in.End])
			codeNames(doc.Text[in.Start:in.End])
			markup.InIndentedCode(doc.Text, in.Start)
		})
		if c, ok := parseCommand(strings.Fields(text)); ok && !strings.HasPrefix(text[targetOffset(text, c):], c.target) {
			t.Errorf("the target %q is not at its offset in %q", c.target, text)
		}
		doc.Lists()
		anchorsOf(doc.Path, doc.Text)
		for _, read := range []func(*targetFile, string, *tree.Tree){readMakefile, readJustfile, readScripts} {
			read(&targetFile{path: "Makefile", names: map[string]bool{}}, text, empty)
		}
	})
}
