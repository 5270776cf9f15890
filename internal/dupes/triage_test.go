//go:build cgo

package dupes

import (
	"fmt"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/workspace"
)

func TestTriage(t *testing.T) {
	repo := gittest.New(t)
	for name, content := range map[string]string{
		"p/a.go":                 "package p\nfunc one(a int) {}\nfunc Two(a, b int) {}\nfunc Wide() {}\nfunc mid() {}\n",
		"p/b.go":                 "package p\nfunc uno(a int) {}\nfunc use() { one(1) }\n// one() in a comment\n",
		"p/quiet.go":             "package p\n// one() is only mentioned\n",
		"q/a.go":                 "package q\nfunc Dos(x, y int) {}\nfunc Tres(x string) {}\nfunc one() { one() }\n",
		"r/a.go":                 "package r\n\n// Sum adds.\nfunc Sum(a int, b int) {}\n",
		"s/a.go":                 "package s\nimport \"x/other\"\nfunc f() { other.Sum(1, 2) }\n",
		"c/a.c":                  "int one(int a, char *b) {}\nint two(int x, char *y) {}\n",
		"web/box.ts":             "export class Box {\n  constructor(a) {}\n}\nexport class Bag {\n  constructor(b) {}\n}\n",
		"web/use.ts":             "import { Box } from './box'\nnew Box(1)\n",
		"mod/go.mod":             "module m\n",
		"mod/pr/close/a.go":      "package close\nfunc New() {}\n",
		"mod/pr/close/a_test.go": "package close\nfunc TestNew() {}\n",
		"mod/pr/a.go":            "package pr\nimport \"m/pr/close\"\nvar _ = close.New()\n",
		"mod/issue/a.go":         "package issue\nimport \"m/issue/close\"\nvar _ = close.New()\n",
		"py/far.py":              "from reviews import _helper\n_helper()\n",
		"web/a.ts":               "function local() {}\nexport const shared = (a: number) => a\nexport async function GET(r) {}\n",
		"web/b.ts":               "import { shared } from './a'\nfunction twin() { shared(1) }\nfunction copy(b: number) {}\nexport { copy }\n",
		"py/views.py":            "@app.route('/')\ndef index(): pass\ndef _helper(): pass\n",
		"py/others.py":           "from views import _helper\ndef _twin(): _helper()\n",
	} {
		repo.Write(name, content)
	}
	for i := range 21 {
		repo.Write(fmt.Sprintf("c%d/c.go", i), "package c\nimport \"x/p\"\nfunc f() { p.Wide() }\n")
		repo.Write(fmt.Sprintf("p/m%d.go", i%4), "package p\nfunc g() { mid() }\n")
	}
	w, err := workspace.Open(t.Context(), workspace.Options{Root: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, tt := range [][4]string{
		{"p/a.go:2", "p/b.go:2", "", "cheap-and-safe: 2 files touched, 0 public symbols moved, local-refactor"},
		{"p/a.go:2", "p/b.go:2", "needs-design", "needs-design: 2 files touched, 0 public symbols moved, local-refactor"},
		{"p/a.go:5", "p/b.go:2", "cheap-and-safe", "partial: 6 files touched, 0 public symbols moved, local-refactor"},
		{"p/a.go:3", "q/a.go:2", "", "partial: 2 files touched, 2 public symbols moved, mechanical"},
		{"p/a.go:3", "q/a.go:3", "", "needs-design: 2 files touched, 2 public symbols moved, interface-migration"},
		{"p/a.go:4", "p/a.go:5", "", "needs-design: 26 files touched, 1 public symbols moved, mechanical"},
		{"p/a.go:3", "r/a.go:3", "Cheap and safe", "partial: 2 files touched, 2 public symbols moved, mechanical"},
		{"p/a.go:3", "r/a.go:2-4", "needs_design", "needs-design: 2 files touched, 2 public symbols moved, mechanical"},
		{"c/a.c:1", "c/a.c:2", "", "partial: 1 files touched, 2 public symbols moved, mechanical"},
		{"py/views.py:1", "py/others.py:2", "", "needs-design: 2 files touched, 1 public symbols moved, framework-bound"},
		{"web/box.ts:2", "web/box.ts:5", "", "partial: 2 files touched, 2 public symbols moved, mechanical"},
		{"mod/pr/close/a.go:2", "mod/pr/close/a_test.go:2", "", "partial: 3 files touched, 1 public symbols moved, mechanical"},
		{"web/a.ts:1", "web/b.ts:2", "", "cheap-and-safe: 2 files touched, 0 public symbols moved, local-refactor"},
		{"web/a.ts:2", "web/b.ts:3", "", "partial: 2 files touched, 2 public symbols moved, mechanical"},
		{"web/a.ts:3", "web/a.ts:1", "", "needs-design: 1 files touched, 1 public symbols moved, framework-bound"},
		{"py/views.py:3", "py/others.py:2", "", "cheap-and-safe: 2 files touched, 0 public symbols moved, local-refactor"},
		{"py/views.py:2", "py/others.py:2", "", "needs-design: 2 files touched, 1 public symbols moved, framework-bound"},
	} {
		f := &Finding{FileA: tt[0], FileB: tt[1], Triage: tt[2]}
		if err := Triage(t.Context(), w, &Report{Gaps: []*Finding{f}}, &Scope{}); err != nil {
			t.Fatal(err)
		}
		if got := f.Triage + ": " + f.Cost; got != tt[3] {
			t.Errorf("%s and %s: got %s, want %s", tt[0], tt[1], got, tt[3])
		}
		if (f.DesignQuestion == "") != (f.Triage == "cheap-and-safe") || (f.NextStep != "") != (f.Triage == "partial") {
			t.Errorf("%s and %s are %s, with the question %q and the step %q", tt[0], tt[1], f.Triage, f.DesignQuestion, f.NextStep)
		}
	}
}

func TestGivenCosts(t *testing.T) {
	for written, want := range map[string]int{
		"": cheapAndSafe, "5 files touched, 0 public symbols moved, mechanical": cheapAndSafe, "1 file touched, 1 public symbol moved": partial,
		"about 30 files": needsDesign, "`2 files touched, 0 public symbols moved, framework-bound`.": needsDesign,
	} {
		if got := bucketOfCost(written); got != want {
			t.Errorf("%q is %s, want %s", written, buckets[got], buckets[want])
		}
	}
}
