package tree

import (
	"strings"
	"testing"
)

// ignoredBy judges a path, where a final slash marks a directory.
func ignoredBy(text, path string) bool {
	rules := ignoreRules{
		global: func() *scope { return new(scope).with("", text) },
		load:   func(string) string { return "" },
	}
	path, isDir := strings.CutSuffix(path, "/")
	return rules.ignored(path, isDir)
}

func TestIgnoreRules(t *testing.T) {
	for _, tt := range []struct{ text, hit, miss string }{
		{"a", "x/a/b", "ab"},
		{"/a", "a", "x/a"},
		{"a/b", "a/b", "x/a/b"},
		{"a/", "x/a/", "x/a"},
		{"a/*", "a/b", "a/"},
		{"a/**", "a/b/c", "a/"},
		{"**/a/b", "a/b", "a/x/b"},
		{"a/**/b", "a/x/y/b", "a/xb"},
		{"a/x**/b", "a/xy/b", "a/x/y/b"},
		{"*.log\n!keep.log", "a.log", "keep.log"},
		{"a/\n!a/keep\nb/*\n!b/keep", "a/keep", "b/keep"},
		{"??", "é", "e"},
		{"[!a-c]", "d", "b"},
		{"[]-]", "]", "a"},
		{"[[:digit:]x]", "7", ":"},
		{"[a\nb\\\n[[:no:]]\nc", "c", "[a"},
		{"#a\n\\#b", "#b", "#a"},
		{"a  ", "a", "a "},
		{`a\  `, "a ", "a"},
		{"\xef\xbb\xbfa\r\n", "a", "a\r"},
		{strings.Repeat("x\n", 63) + "*.md\n!a.md", "b.md", "a.md"},
		{strings.Repeat("*a", 40) + "b*", strings.Repeat("a", 200) + "b", strings.Repeat("a", 200)},
		{strings.Repeat("**/a/", 40) + "b/*", strings.Repeat("a/", 90) + "b/a", strings.Repeat("a/", 90) + "a"},
	} {
		if !ignoredBy(tt.text, tt.hit) {
			t.Errorf("%q does not ignore %q", tt.text, tt.hit)
		}
		if ignoredBy(tt.text, tt.miss) {
			t.Errorf("%q ignores %q", tt.text, tt.miss)
		}
	}
}

// FuzzIgnoreFile checks that the first and last byte tables hide no match, and
// that any path is ignored by its own escaped spelling.
func FuzzIgnoreFile(f *testing.F) {
	f.Add("*.log\n!a/**/[k-m]*\r\n/b\\ \n[[:alpha:]]?/", "a/x/keep.log", false)
	f.Fuzz(func(t *testing.T, text, path string, foldCase bool) {
		file := parseIgnoreFile(text, foldCase)
		if !isCanonical(path) {
			return
		}
		name := path[len(parent(path)):]
		var want *rule
		for _, block := range file {
			for i, r := range block.rules {
				if r.anchored && r.glob.match(path) || !r.anchored && r.glob.match(name) {
					want = &block.rules[i]
				}
			}
		}
		if got := file.match(path, name, true); got != want {
			t.Errorf("matched %v, want %v", got, want)
		}

		var escaped strings.Builder
		for _, c := range []byte(path) {
			escaped.Write([]byte{'\\', c})
		}
		if !strings.ContainsAny(path, "\x00\r\n") && !ignoredBy(escaped.String(), path) {
			t.Errorf("%q does not ignore %q", &escaped, path)
		}
	})
}
