package schema

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/tree"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// files maps paths to contents.
type files map[string]string

func (f files) tree(t *testing.T) *tree.Tree {
	t.Helper()
	root := gittest.TempDir(t)
	for name, content := range f {
		file := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		must(t, os.WriteFile(file, []byte(content), 0o666))
	}
	tr, err := tree.Working(t.Context(), root, nil)
	must(t, err)
	return tr
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needParser(t *testing.T) {
	t.Helper()
	if !hasParser() {
		t.Skip("SQL cannot be replayed without cgo")
	}
}

// describe writes tables as "a(x,y) b()", less the default schema.
func describe(tables map[string][]string) string {
	var parts []string
	for _, id := range slices.Sorted(maps.Keys(tables)) {
		parts = append(parts, strings.TrimPrefix(id, "public.")+"("+strings.Join(tables[id], ",")+")")
	}
	return strings.Join(parts, " ")
}

func wantNotices(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("notices are %q, want one with each of %q", got, want)
	}
}
