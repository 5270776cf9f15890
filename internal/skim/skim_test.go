package skim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/syntax"
)

// spans writes each definition as NAME:FIRST-LAST, in lines.
func spans(text string, o syntax.Outline) []string {
	var all []string
	for _, d := range o.Definitions {
		all = append(all, fmt.Sprintf("%s:%d-%d", d.Name, d.Line, 1+strings.Count(text[:d.End], "\n")))
	}
	return all
}

var cases = []struct{ file, text, want string }{
	{"a.go", "func A() {\n\tx := `\nfunc no() {\n`\n// }\n}\n\n// B\nfunc (r *T[K]) B(\n\ta int,\n) error {\n\tf := func() {\n\t}\n}\n", "A:1-6 B:9-14 f:12-13"},
	{"a.go", "var F = func() {\n}\nvar g func(int)\nfunc G[T any](a T) {}\nvar x = []func(){\n\tfunc(a int) error {\n\t},\n}\n", "F:1-2 G:4-4"},
	{"a.go", "func A() {\nagain:\n\tgoto again\n}\n", "A:1-4"},
	{"a.py", "class C:\n    async def a(\n  self,\n    ) -> int:\n        s = '''\ndef no():\n'''\n# gone\n        return 1\n\n    def b(self): pass\nx = 1\n", "a:2-9 b:11-11"},
	{"a.ts", "export default async function a<T>(x: T): Promise<{ a: 1 }> {\n  if (x) {\n    call(y)\n  }\n}\nfunction over(a: 1): void;\n", "a:1-5"},
	{"a.ts", "const a: F<() => 1> = async ({\n  b,\n}: P): Promise<'x' | 1> =>\n  b\nconst n = (1 + 2) * 3\nconst m = x => {\n}\n", "a:1-4 m:6-7"},
	{"a.ts", "class C {\n  private static async *a() {\n  }\n  get(): { a: 1 } {\n  }\n  f = () => {\n  }\n  g: () => void;\n  h(): void\n}\n", "a:2-3 get:4-5 f:6-7"},
	{"a.js", "const o = {\n  a: function () {\n  },\n  b: (x) => x + 1,\n  c: (1),\n}\nC.prototype.d = function () {\n}\nit('x', () => {\n})\n", "a:2-3 b:4-4 d:7-8"},
	{"a.tsx", "function A()\n{\n  return <p>don't { /[{]/ }</p>\n}\nconst B = () => (\n  <A />\n)\n", "A:1-4 B:5-7"},
}

func TestOutline(t *testing.T) {
	for _, tt := range cases {
		for _, text := range []string{tt.text, strings.ReplaceAll(tt.text, "\n", "\r\n")} {
			o, _ := Outline(syntax.OfFile(tt.file), []byte(text))
			if got := strings.Join(spans(text, o), " "); got != tt.want {
				t.Errorf("%s %q: got %s, want %s", tt.file, text, got, tt.want)
			}
		}
	}
	if _, ok := Outline(syntax.OfFile("a.rs"), []byte("fn a() {}")); ok {
		t.Error("Rust was skimmed, and needs its parser")
	}
}

func FuzzOutline(f *testing.F) {
	for _, tt := range cases {
		f.Add(tt.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.go", "a.py", "a.ts"} {
			o, _ := Outline(syntax.OfFile(file), []byte(text))
			last := -1
			for _, d := range o.Definitions {
				if d.Start <= last || d.End <= d.Start || d.End > len(text) {
					t.Fatalf("%s %q: %+v is out of place", file, text, d)
				}
				last = d.Start
			}
		}
	})
}
