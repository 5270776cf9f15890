package schema

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/replay"
	"github.com/preflight/preflight/internal/tree"
)

// A realHistory is a public repository's migrations, and what PostgreSQL held after them.
type realHistory struct {
	Repo, Commit, Path string
	Tables             map[string][]string
	Midway             struct {
		After  string
		Tables map[string][]string
	}
}

// alsoDiscovered lists the repositories that have a second PostgreSQL history.
var alsoDiscovered = map[string][]Source{"e2b-dev/infra": {{kindSQL, "packages/db/pkg/dashboard/migrations"}}}

func TestRealHistories(t *testing.T) {
	needParser(t)
	clones := os.Getenv("PREFLIGHT_CLONES")
	cases, _ := filepath.Glob("../../../shared/data/schemas/*.json")
	if clones == "" || len(cases) == 0 {
		t.Skip("needs ../shared/data/schemas, and PREFLIGHT_CLONES set to a directory of clones named OWNER+NAME")
	}
	for _, file := range cases {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var h realHistory
			data, err := os.ReadFile(file)
			must(t, err)
			must(t, json.Unmarshal(data, &h))
			tr := h.open(t, clones)

			source := Source{kindSQL, h.Path}
			found, err := Discover(tr)
			if want := append([]Source{source}, alsoDiscovered[h.Repo]...); err != nil || !slices.Equal(found, want) {
				t.Errorf("discovered %v, %v, want %v", found, err, want)
			}
			state, err := Build(tr, Sources{Schema: source})
			must(t, err)
			wantTables(t, "at the end", state.Tables, h.Tables)
			t.Log(strings.Join(state.Notices, "\n"))

			l, err := layoutOf(tr, h.Path)
			must(t, err)
			scripts, err := readScripts(tr, l.steps[:1+slices.Index(l.steps, path.Join(h.Path, h.Midway.After))])
			must(t, err)
			midway, err := replay.Run(scripts)
			must(t, err)
			wantTables(t, "midway", midway.Tables, h.Midway.Tables)
		})
	}
}

// open borrows the clone's objects, since the clone may be bare.
func (h realHistory) open(t *testing.T, clones string) *tree.Tree {
	t.Helper()
	clone, err := filepath.Abs(filepath.Join(clones, strings.ReplaceAll(h.Repo, "/", "+")))
	must(t, err)
	for _, objects := range []string{"objects", ".git/objects", "repo/objects", "repo/.git/objects"} {
		if _, err := os.Stat(filepath.Join(clone, objects)); err != nil {
			continue
		}
		r := gittest.New(t)
		r.Write(".git/objects/info/alternates", filepath.Join(clone, objects)+"\n")
		repo, err := git.Open(t.Context(), r.Dir)
		must(t, err)
		t.Cleanup(func() { repo.Close() })
		tr, err := tree.Commit(t.Context(), repo, h.Commit)
		must(t, err)
		return tr
	}
	t.Skipf("there is no clone at %s", clone)
	return nil
}

func wantTables(t *testing.T, when string, got, want map[string][]string) {
	t.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		table := name{table: id}
		if table.in(got) != table.in(want) || !slices.Equal(got[id], want[id]) {
			t.Errorf("%s, %s has %q, want %q", when, id, got[id], want[id])
		}
	}
}
