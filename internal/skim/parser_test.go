//go:build cgo

package skim

import (
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/preflight/preflight/internal/syntax"
)

func TestAgreesWithTheParserOnGoSource(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "net", "http", "*.go"))
	if err != nil || len(names) == 0 {
		t.Skip("Go's source is not installed")
	}
	agreed, all := 0, 0
	for _, name := range names[:min(30, len(names))] {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := syntax.OutlineOf(t.Context(), syntax.OfFile(name), text, false)
		if err != nil {
			t.Fatal(err)
		}
		skimmed, _ := Outline(syntax.OfFile(name), text)
		ours := spans(string(text), skimmed)
		for _, span := range spans(string(text), parsed) {
			if all++; slices.Contains(ours, span) {
				agreed++
			}
		}
	}
	if all == 0 || 100*agreed < 99*all {
		t.Errorf("found %d of the parser's %d definitions", agreed, all)
	}
}
