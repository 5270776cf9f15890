package glob

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestMatch(t *testing.T) {
	for _, tt := range []struct{ pattern, hits, misses string }{
		{"archive", "archive archive/a.md docs/archive/x/a.md", "archives/a.md archive.md"},
		{"archive/", "archive/ archive/a.md docs/archive/a.md", "archive docs/archive"},
		{"/archive", "archive/a.md archive", "docs/archive/a.md"},
		{"./a.md", "a.md", "docs/a.md"},
		{" docs/old ", "docs/old docs/old/x/a.md", "x/docs/old/a.md docs/older/a.md docs/"},
		{"docs//old/", "docs/old/a.md", "docs/old.md"},
		{"docs/**", "docs/ docs/a.md docs/x/a.md", "x/docs/a.md docs.md"},
		{"docs/*/**", "docs/x/a.md", "docs/a.md"},
		{"docs/*.md", "docs/a.md", "docs/x/a.md x/docs/a.md"},
		{"docs/**/a.md", "docs/a.md docs/x/y/a.md", "docs/ba.md"},
		{"**/gen/**", "gen/a.md x/gen/a.md", "x/gen x/regen/a.md"},
		{"**/x/a.md", "x/a.md y/x/a.md", "yx/a.md"},
		{"*.md", "a.md .hidden/.a.md", "a.mdx"},
		{"*.{md,txt}", "x/a.md a.txt", "a.rst"},
		{"v[0-9]?", "x/v1é/a.md", "v1/a.md"},
		{`\[id\].md`, "app/[id].md", "i.md"},
		{`\!a`, "!a", "a"},
		{"**", "a x/a", ""},
		{".", "a x/a", ""},
	} {
		set, err := Compile([]string{tt.pattern})
		if err != nil {
			t.Fatal(err)
		}
		for want, paths := range map[bool]string{true: tt.hits, false: tt.misses} {
			for path := range strings.FieldsSeq(paths) {
				if set.Match(path) != want {
					t.Errorf("%q matches %q: got %v", tt.pattern, path, !want)
				}
			}
		}
	}
}

func TestNoPatternsMatchNothing(t *testing.T) {
	empty, err := Compile(nil)
	if err != nil || empty.Match("a") || (*Set)(nil).Match("a") {
		t.Errorf("an empty set matched, or failed with %v", err)
	}
}

func TestPatternsThatCannotMatchAreErrors(t *testing.T) {
	for pattern, want := range map[string]string{
		" ": "empty", "docs/[a": "malformed", "{a,b": "malformed", "!keep.md": "negated",
		`docs\old`: "backslash", `docs\**`: "backslash", `docs\`: "backslash", "../a": "root",
	} {
		if _, err := Compile([]string{"fine", pattern}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Compile(%q) = %v, want an error with %q", pattern, err, want)
		}
	}
}

func TestShortcutsAgreeWithDoublestar(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(segments ...string) string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = segments[random.IntN(len(segments))]
		}
		return strings.Join(parts, "/")
	}
	for range 20_000 {
		pattern, path := join("a", "b", "*", "**", "a*", "*b", "?", "{a,ab}", "[ab]"), join("a", "b", "ab", "ba")
		set, err := Compile([]string{pattern})
		if err != nil {
			t.Fatal(err)
		}
		full := pattern
		if !strings.Contains(pattern, "/") {
			full = "**/" + pattern
		}
		want := doublestar.MatchUnvalidated(full+"/**/*", path) ||
			!strings.HasSuffix(full, "/**") && doublestar.MatchUnvalidated(full, path)
		if set.Match(path) != want {
			t.Fatalf("%q matches %q: got %v", pattern, path, !want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("docs/**/*.{md,txt}", "docs/a.md")
	f.Add(`./[a-z]\*/`, "a*/b")
	f.Fuzz(func(t *testing.T, pattern, dir string) {
		if len(pattern) > 40 {
			t.Skip("alternatives multiply")
		}
		if set, err := Compile([]string{pattern}); err == nil && set.Match(dir+"/") && !set.Match(dir+"/file") {
			t.Errorf("%q matches %q and not a file in it", pattern, dir)
		}
	})
}

func BenchmarkMatch100kPaths(b *testing.B) {
	set, err := Compile(strings.Fields("node_modules vendor/ docs/archive/** *.min.js *.lock **/testdata/** /CHANGELOG.md src/*/gen/*.go *.{png,jpg} tmp*"))
	if err != nil {
		b.Fatal(err)
	}
	paths := make([]string, 100_000)
	for i := range paths {
		paths[i] = fmt.Sprintf("src/package%d/internal/part%d/file%d.go", i%97, i%13, i)
	}
	for b.Loop() {
		for _, path := range paths {
			set.Match(path)
		}
	}
}
