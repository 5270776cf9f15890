package lexical

import (
	"strings"
	"testing"
)

func TestRegions(t *testing.T) {
	for _, tt := range []struct {
		file, text string
		want       Kind
	}{
		{"a.go", "x := `a\nHERE`", String},
		{"a.go", `x := "a\"" + HERE`, Code},
		{"a.go", `x := "// no" + HERE`, Code},
		{"a.go", "x := `\\` + HERE", Code},
		{"a.go", "/* a\nHERE */", Comment},
		{"a.ts", "sql`a ${b ? `c` : ''} HERE`", String},
		{"a.go", "x := `${` + `a\\` + HERE", Code},
		{"a.ts", "x = `a\\`` + `${'}' + `{`}` + HERE", Code},
		{"a.js", "x = /[/`]\\/*/.test(y)\nHERE", Code},
		{"a.js", "x = a / HERE / b", Code},
		{"a.py", `x = """a\""" HERE"""`, String},
		{"a.tsx", "<p>don't</p>\nHERE", Code},
		{"a.py", "x = '''a\nHERE'''", String},
		{"a.py", "x = 1 # HERE", Comment},
		{"a.rs", `fn f<'a>() { r#"a "b" HERE"# }`, String},
		{"a.rs", `let q = '"'; HERE`, Code},
		{"a.rb", "run(<<~SQL)\n  HERE\nSQL", String},
		{"a.rb", "run(<<~SQL)\n  a\nSQL\nHERE", Code},
		{"a.sh", "echo $# HERE", Code},
		{"A.java", "s = \"\"\"\r\nHERE\"\"\";", String},
		{"a.json", `{"a": "HERE"}`, String},
	} {
		regions, got := OfFile(tt.file).Regions([]byte(tt.text), 0, len(tt.text)), Code
		if i := regions.At(strings.Index(tt.text, "HERE")); i >= 0 {
			got = regions[i].Kind
		}
		if got != tt.want {
			t.Errorf("HERE in %s %q is of kind %d, want %d", tt.file, tt.text, got, tt.want)
		}
	}
}

func TestJoined(t *testing.T) {
	const text = `f("a", "b" + X + "c"` + "\n" + `+ "d"); g("e")`
	regions := Named("java").Regions([]byte(text), 0, len(text))
	if first, last := regions.Joined([]byte(text), 2); first != 1 || last != 3 {
		t.Errorf("joined strings %d to %d, want 1 to 3", first, last)
	}
}

func FuzzRegions(f *testing.F) {
	f.Add("a `${b}` \"c\\\"\" /* d */ # e\n<<~SQL\nf\nSQL r#\"g\"# '''h'''")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"go", "js", "java", "rs", "py", "rb", "php", "json"} {
			done, regions := 0, Named(name).Regions([]byte(text), 0, len(text))
			for i, r := range regions {
				if r.Start < done || r.End < r.Start || r.End > len(text) {
					t.Fatalf("%s: %+v is out of order in %q", name, r, text)
				}
				done = r.End
				regions.Joined([]byte(text), i)
			}
		}
	})
}
