package plain

import (
	"encoding/json"
	"html"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/plain/plaintest"
)

func TestEscapes(t *testing.T) {
	for _, tt := range []struct {
		escape   func(string) string
		in, want string
	}{
		{Terminal, "café\t漢 👩\u200d💻 C:\\x \ufffd", "café\t漢 👩\u200d💻 C:\\x \ufffd"},
		{Terminal, "a\nb\r\x1b[0m\u202e\xff", `a\nb\r\x1b[0m\u202e\xff`},
		{Terminal, "  ::error::x", `  :\:error::x`},
		{Terminal, "std::vector ## [a] #[derive]", "std::vector ## [a] #[derive]"},
		{Terminal, "a ##[error]b ##VSO[c]", `a ##\[error]b ##VSO\[c]`},
		{MarkdownCode, "a_b|c", "`a_b|c`"},
		{MarkdownCode, "run `make`", "`` run `make` ``"},
		{MarkdownCode, "", "` `"},
		{MarkdownText, "docs/a_b.md#top: 1.4 (8 > 7)", "docs/a_b.md#top: 1.4 (8 > 7)"},
		{MarkdownText, "1.4 is current", "1.4 is current"},
		{MarkdownText, "1. _a_ <b>", `1\. \_a\_ \<b>`},
		{TableCell, "|a|b", `\|a\|b`},
	} {
		if got := tt.escape(tt.in); got != tt.want {
			t.Errorf("%q became %q, want %q", tt.in, got, tt.want)
		}
	}
}

func TestPlural(t *testing.T) {
	for _, tt := range []struct {
		n          int
		noun, want string
	}{
		{0, "error", "0 errors"}, {1, "error", "1 error"}, {2, "error", "2 errors"},
		{1, "entry", "1 entry"}, {2, "entry", "2 entries"}, {2, "day", "2 days"},
		{2, "fix", "2 fixes"}, {2, "match", "2 matches"}, {2, "path", "2 paths"},
	} {
		if got := Plural(tt.n, tt.noun); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for s := range plaintest.Awkward(4000) {
		checkTerminal(t, s)
		checkJSON(t, s)
		checkMarkdown(t, s)
	}
}

func FuzzTextStaysText(f *testing.F) {
	for s := range plaintest.Awkward(20) {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		checkTerminal(t, s)
		checkJSON(t, s)
	})
}

func checkTerminal(t *testing.T, s string) {
	safe := Terminal(s)
	if err := plaintest.CheckInert(safe); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(safe, "\n") || Terminal(safe) != safe {
		t.Fatalf("%q became %q, then %q", s, safe, Terminal(safe))
	}
	for i := range s {
		if !strings.HasPrefix(safe, Terminal(s[:i])) {
			t.Fatalf("%q is not the start of %q", Terminal(s[:i]), safe)
		}
	}
}

func checkJSON(t *testing.T, s string) {
	var out strings.Builder
	if err := NewJSONEncoder(&out).Encode([]string{s}); err != nil {
		t.Fatal(err)
	}
	if err := plaintest.CheckInert(out.String()); err != nil {
		t.Fatal(err)
	}
	var back []string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back[0] != string([]rune(s)) {
		t.Fatalf("%q came back as %q, %v", s, back, err)
	}
}

func checkMarkdown(t *testing.T, s string) {
	text := strings.TrimSpace(Terminal(s))
	if text == "" {
		return
	}
	for _, tt := range []struct{ source, before, content, after string }{
		{MarkdownCode(s), "<p><code>", Terminal(s), "</code></p>\n"},
		{MarkdownText(s), "<p>", text, "</p>\n"},
		{"# " + MarkdownText(s), "<h1>", text, "</h1>\n"},
		{"- " + MarkdownText(s), "<ul>\n<li>", text, "</li>\n</ul>\n"},
		{"| " + TableCell(s) + " | z |\n|-|-|", "<table>\n<thead>\n<tr>\n<th>", text, "</th>\n<th>z</th>\n</tr>\n</thead>\n</table>\n"},
	} {
		rendered := plaintest.Render(tt.source)
		content := strings.TrimSuffix(strings.TrimPrefix(rendered, tt.before), tt.after)
		if strings.Contains(content, "<") || html.UnescapeString(content) != tt.content {
			t.Fatalf("%q was written %q, which renders as %q", s, tt.source, rendered)
		}
		if err := plaintest.CheckInert(tt.source); err != nil {
			t.Fatal(err)
		}
	}
}
