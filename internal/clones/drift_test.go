package clones

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/history"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// sweep returns the drifted pairs of a working tree.
func sweep(t *testing.T, r *gittest.Repo) []Pair {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	timeline, err := history.Load(t.Context(), repo, r.Git("rev-parse", "HEAD"))
	if err != nil {
		t.Fatal(err)
	}
	var files []File
	for path := range strings.FieldsSeq(r.Git("ls-files", "--cached", "--others")) {
		text, err := os.ReadFile(r.Path(path))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, fileOf(path, string(text)))
	}
	pairs, err := Drifted(timeline, files, Alike(files))
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

// A change writes files, or removes those with no text. With no subject it is not committed.
type change struct {
	subject string
	files   map[string]string
}

func (c change) apply(r *gittest.Repo, lineEnd string) {
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		if c.files[path] == "" {
			r.Remove(path)
		} else {
			r.Write(path, strings.ReplaceAll(c.files[path], "\n", lineEnd))
		}
	}
	if c.subject != "" {
		r.Commit(c.subject)
	}
}

func write(subject, path, text string) change { return change{subject, map[string]string{path: text}} }

var (
	original = named("load")
	mended   = named("load", "> limit", ">= limit")
	both     = change{"Add loaders", map[string]string{"a.go": original, "b.go": original}}
	fix      = write("Fix the limit", "a.go", mended)
)

func TestDrifted(t *testing.T) {
	guarded := named("load", "\t\trecords = ", "\t\tif entry.IsDir() {\n\t\t\tcontinue\n\t\t}\n\t\trecords = ")
	edit := func(oldNew ...string) []change {
		return []change{both, write("Fix loading", "a.go", named("load", oldNew...))}
	}
	method := func(owner, text string) string { return strings.Replace(text, "func ", "func (x "+owner+") ", 1) }
	const python = "def load(folder, limit):\n    \"\"\"Lists.\n\nAt the margin.\n    \"\"\"\n    names = sorted(os.listdir(folder))\n" +
		"    kept = [n for n in names if not n.startswith('.')]\n    if len(kept) > limit:\n" +
		"        raise ValueError('too many in ' + folder)\n    log.debug('read %d', len(kept))\n    return [parse(n) for n in kept]\n"
	for _, tt := range []struct {
		name    string
		changes []change
		want    string
	}{
		{"one twin is fixed", []change{both, fix}, "a.go:8 b.go:8"},
		{"the other is", []change{both, write("Fix it", "b.go", mended)}, "b.go:8 a.go:8"},
		{"no word of a fix", []change{both, write("Update", "a.go", mended)}, "a.go:8 b.go:8"},
		{"lines move later", []change{both, fix, write("Explain", "a.go", "// a\n// b\n"+mended)}, "a.go:10 b.go:8"},
		{"file moves later", []change{both, fix, {"Move", map[string]string{"a.go": "", "c.go": mended}}}, "c.go:8 b.go:8"},
		{"in one file", []change{write("Add", "a.go", original+named("loadAll")), write("Fix", "a.go", mended+named("loadAll"))}, "a.go:8 a.go:23"},
		{"python", []change{
			{"Add", map[string]string{"a.py": python, "b.py": python}}, write("Fix", "a.py", strings.Replace(python, "> limit", ">= limit", 1)),
		}, "a.py:8 b.py:8"},
		{"a fix adds a guard", []change{both, write("Fix a crash", "a.go", guarded)}, "a.go:11 b.go:11"},
		{"a feature adds one", []change{both, write("Skip folders", "a.go", guarded)}, ""},
		{"never edited", []change{{"Add", map[string]string{"a.go": mended, "b.go": original}}}, ""},
		{"both are fixed", []change{both, fix, write("Fix too", "b.go", mended)}, ""},
		{"both are fixed, differently", []change{both, fix, write("Fix too", "b.go", named("load", "> limit", "== limit"))}, ""},
		{"reverted", []change{both, fix, write("Revert", "a.go", original)}, ""},
		{"not committed", []change{both, write("", "a.go", mended)}, ""},
		{"the twin came later", []change{write("Add", "a.go", original), fix, write("Copy", "b.go", original)}, ""},
		{"the twin is untracked", []change{write("Add", "a.go", original), fix, write("", "b.go", original)}, ""},
		{"a namesake is added", []change{
			write("Add", "a.go", method("A", original)), write("Fix: add B", "a.go", method("A", original)+method("B", mended)),
		}, ""},
		{"a comment", edit("> limit {", "> limit { // inclusive"), ""},
		{"a line break", edit("append(records, ", "append(records,\n\t\t\t"), ""},
		{"a value gets a name", edit("records := make", "var records = make"), ""},
		{"a new parameter", edit("limit int", "limit, spare int", "> limit", "> limit+spare"), ""},
		{"a copy is adapted", []change{
			{"Add", map[string]string{"boards.go": original, "pixels.go": original}},
			write("Fix the parser", "boards.go", named("load", "parse(", "parseBoard(")),
		}, ""},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(fmt.Sprintf("%s %q", tt.name, lineEnd), func(t *testing.T) {
				t.Parallel()
				r := gittest.New(t)
				for _, c := range tt.changes {
					c.apply(r, lineEnd)
				}
				if got := strings.Join(describe(sweep(t, r)), ", "); got != tt.want {
					t.Errorf("got %q, want %q", got, tt.want)
				}
			})
		}
	}
}

func TestCopyMadeOnABranchMissesTheFix(t *testing.T) {
	r := gittest.New(t)
	write("Add", "a.go", original).apply(r, "\n")
	r.Git("switch", "-c", "topic")
	write("Copy", "b.go", original).apply(r, "\n")
	r.Git("switch", "main")
	fix.apply(r, "\n")
	id := r.Git("rev-parse", "HEAD")
	r.Git("merge", "--no-edit", "topic")

	want := &Edit{id[:7], "Fix the limit", []string{"if len(records) > limit {"}, []string{"if len(records) >= limit {"}, true}
	if pairs := sweep(t, r); len(pairs) != 1 || !reflect.DeepEqual(pairs[0].Edit, want) {
		t.Errorf("got %+v, want one pair with %+v", pairs, want)
	}
}

func TestFixOutranksALaterEdit(t *testing.T) {
	r := gittest.New(t)
	other := randomFunction(rand.New(rand.NewPCG(1, 1)), "run")
	for _, c := range []change{
		both, {"Add", map[string]string{"c.go": other, "d.go": other}},
		fix, write("Update", "c.go", strings.Replace(other, ")\n\t", " + 1)\n\t", 1)),
	} {
		c.apply(r, "\n")
	}
	if got, want := describe(sweep(t, r)), []string{"a.go:8 b.go:8", "c.go:2 d.go:2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExactlyTheUnsharedEditsAreFound(t *testing.T) {
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 2))
		r := gittest.New(t)
		const functions, length = 8, 14
		var lines []string
		for i := range functions {
			lines = slices.AppendSeq(lines, strings.Lines(randomFunction(random, fmt.Sprint("f", i))))
		}
		texts := map[string][]string{"a.go": lines, "b.go": slices.Clone(lines)}
		save := func(subject, path string) { write(subject, path, strings.Join(texts[path], "")).apply(r, "\n") }
		save("Add", "a.go")
		save("Copy", "b.go")
		var want []string
		for _, i := range random.Perm(functions) {
			paths, at := []string{"a.go", "b.go"}, i*length+1+random.IntN(length-2)
			random.Shuffle(2, func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
			edited := random.IntN(3)
			for _, path := range paths[:edited] {
				texts[path][at] = strings.Replace(texts[path][at], ")", " + 1)", 1)
				save("Fix a count", path)
			}
			if edited == 1 {
				want = append(want, fmt.Sprintf("%s:%d %s:%[2]d", paths[0], at+1, paths[1]))
			}
		}
		slices.Reverse(want)
		if got := describe(sweep(t, r)); !slices.Equal(got, want) {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}
