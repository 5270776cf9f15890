package markup

import (
	"strings"
	"testing"
)

func TestAbove(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"a.md", "# A\n## B\n### C\n## D ##\nHERE", "D A"},
		{"a.md", "A\r\n===\r\n\r\nB\r\n---\r\nHERE", "B A"},
		{"a.md", "---\ntitle: x\n---\nHERE", ""},
		{"a.md", "# A\n````\n```\n# no\n```\n````\n#no\n    # no\nHERE", "A"},
		{"a.md", "# A\n- item\n---\n| a |\n---\nHERE", "A"},
		{"a.md", "- ```\n  # no\n  ```\n1. ```sh\n   ```\n# A\nHERE", "A"},
		{"a.rst", "A\n***\n\nB\n~~~\n\nC\n~~~\nHERE", "C A"},
		{"a.adoc", "= A\n----\n== no\n----\n== B\nHERE", "B A"},
	} {
		var titles []string
		for h := range Parse(tt.name, []byte(tt.text)).Above(strings.Index(tt.text, "HERE")) {
			titles = append(titles, string(h.Title))
		}
		if got := strings.Join(titles, " "); got != tt.want {
			t.Errorf("headings above HERE in %q = %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestFenceAt(t *testing.T) {
	const text = "A\n  ```Bash title\n  B\n  ```\nC ```x``` D\n~~~\nE"
	outline := Parse("a.md", []byte(text))
	for mark, want := range map[string]string{"A": "none", "B\n": "bash", "D": "none", "E": ""} {
		got := "none"
		if fence := outline.FenceAt(strings.Index(text, mark)); fence != nil {
			got = fence.Language
		}
		if got != want {
			t.Errorf("fence at %q = %q, want %q", mark, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\na\n---\n# A\n<details><summary>B\n```\n</details>\nC\n===\n<h2>x")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.md", "a.rst", "a.adoc"} {
			for h := range Parse(name, []byte(text)).Above(len(text) / 2) {
				if h.Start > len(text)/2 {
					t.Errorf("a heading at %d is above offset %d", h.Start, len(text)/2)
				}
			}
		}
	})
}
