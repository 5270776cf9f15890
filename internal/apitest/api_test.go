// Package apitest holds the public packages to their promise: no exported name
// comes or goes by accident, and a program that uses them needs neither cgo nor
// a type that is not theirs or the standard library's.
package apitest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

const goldenFile = "testdata/api.txt"

var update = flag.Bool("update", false, "rewrite "+goldenFile)

func TestExportedNames(t *testing.T) {
	got := describe(loadPublic(t)).lines
	if *update {
		if err := os.WriteFile(goldenFile, []byte(strings.Join(got, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(goldenFile)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.FieldsFunc(string(golden), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("lost or changed: %s\nrestore it, since other programs may use it", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("added: %s\nunexport it, or keep it for good with `go test ./internal/apitest -update`", line)
		}
	}
}

func TestNoForeignTypes(t *testing.T) {
	for _, line := range describe(loadPublic(t)).foreign {
		t.Errorf("%s\nnames an internal or third-party type; use a plain value, or a type of the package's own", line)
	}
}

func TestNoCgo(t *testing.T) {
	for _, p := range goList(t, "CGO_ENABLED=1", publicDirs(t)...) {
		if !p.Standard && len(p.CgoFiles) > 0 {
			t.Errorf("a public package depends on %s, which uses cgo; move that import to an internal package that none of them needs", p.ImportPath)
		}
	}
}

func TestDescribe(t *testing.T) {
	const (
		module = "github.com/preflight/preflight/"
		level  = module + "internal/finding.Level"
	)
	got := describe(load(t, "./testdata/leaky"))
	lines := []string{
		"leaky: const Limit untyped int = 3",
		"leaky: func New(map[string][]" + level + ", ...int) (*Box, error)",
		"leaky: method (*Box) Open(io.Reader) bool",
		"leaky: method (Box) Size() int",
		"leaky: method (Opener) Open(io.Reader) bool",
		"leaky: type Alias = " + level,
		"leaky: type Box struct",
		`leaky: type Box struct, Name string ` + "`json:\"name\"`",
		"leaky: type Box struct, Promoted " + level,
		"leaky: type Opener interface",
		"leaky: var Hook func(*github.com/spf13/cobra.Command)",
	}
	if !slices.Equal(got.lines, lines) {
		t.Errorf("lines:\n%s\nwant:\n%s", strings.Join(got.lines, "\n"), strings.Join(lines, "\n"))
	}
	if want := []string{lines[1], lines[5], lines[8], lines[10]}; !slices.Equal(got.foreign, want) {
		t.Errorf("foreign:\n%s\nwant:\n%s", strings.Join(got.foreign, "\n"), strings.Join(want, "\n"))
	}
}
