//go:build cgo

package treematch

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
)

var patternCases = []struct{ language, pattern, marked string }{
	{"go", "fmt.Errorf($$$)", "func f() { «fmt.Errorf()»; «fmt.Errorf(a, «fmt.Errorf(b)»)»; fmt.Error(a) } // fmt.Errorf(a)\n"},
	{"go", "fmt.Println($A)", "func f() { «fmt.Println(/* why */ a,)»; fmt.Println(a, b); fmt.Println() }\n"},
	{"go", "return nil, $E", "func f() { «return nil, e» }\nfunc g() { return e, nil }\nfunc h() { «return nil, 0, e» }\n"},
	{"go", "$A == $A", "var a, b, c = «f(x) == f( x )», x == y, \"a b\" == \"a  b\"\n"},
	{"go", "$_A == $_A", "var a = «x == y»\n"},
	{"go", `f("a")`, "var _ = g(«f(\"a\")», f(\"b\"), f(\"\"), a)\n"},
	{"go", `f("")`, "var _ = g(«f(\"\")», f(\" \"))\n"},
	{"go", `f("$S")`, "var _ = g(«f(\"a\")», f(a))\n"},
	{"go", "http.Client{Timeout: $T}", "var a, b = &«http.Client{Timeout: 1}», http.Client{Jar: 1}\n"},
	{"go", "if err != nil { $$$ }", "func f() {\r\n«if err != nil {\r\na()\r\nb()\r\n}»\r\nif err == nil {}\r\n}\r\n"},
	{"go", "if $C {\n\ta()\n\tb()\n}", "func f() { «if x { a(); b() }»; if x { b(); a() } }\n"},
	{"go", "func $F($$$) error { $$$ }", "«func f(a int) error { return nil }»\nfunc g() (e error) {}\n"},
	{"go", "func ($R *$T) Close() error", "«func (f *F) Close() error { return nil }»\nfunc (f F) Close() error {}\n"},
	{"go", "type $T struct { $$$ }", "«type T struct { a, b int }»\ntype U interface{}\n"},
	{"go", "map[$K]bool", "var a «map[int]bool»\nvar b map[bool]int\n"},
	{"go", "f($X)", "var s = `\nfunc g() { f(1) }\n`\n/*\nfunc h() { f(2) }\n*/\nvar v =\nfunc () { «f(3)» }\n"},
	{"go", "f($X)", "func a() {}\nfunc g() { «f(1)»; var = }\nfunc b() {}\n"},
	{"javascript", "console.log($$$A)", "«console.log(1, 2)»; console.warn(1); 'console.log(1)'"},
	{"javascript", "f($$$A) + f($$$A)", "«f(1, 2) + f(1,2)»; f(1, 2) + f(1)"},
	{"javascript", "f($$$, z)", "«f(z)»; «f(a, b, z)»; f(z, a)"},
	{"javascript", "$el.on($A)", "«$el.on(1)»; el.on(1)"},
	{"javascript", "function $F($$$) { $$$ }", "«async function f(a) { b }»\nconst g = () => {}"},
	{"javascript", "if ($C)", "«if (a) b()»\nwhile (a) b()"},
	{"typescript", "$X as any", "f(«a.b as any», a as string)"},
	{"typescript", "import $X from '$M'", "«import a from 'b';»\nimport 'c';"},
	{"typescript", "import { $$$ } from $M", "«import { a, b } from 'c'»\nimport d from 'e'"},
	{"go", "$S = append($S, $$$)", "func f() { «a.b = append(a.b, 1)»; a = append(b, 1) }\n"},
	{"typescript", "switch ($X) { $$$ }", "«switch (a) { case 1: b }»\nif (a) { b }"},
	{"typescript", "class $C { $$$ }", "«class A { b() {} c = 1 }»\ninterface B {}"},
	{"tsx", "<Button $$$ />", "f(«<Button a={1} b />», <Link a />)"},
	{"tsx", "useState<$T>($V)", "«useState<A>(1)»; useState(1)"},
	{"python", "print($$$)", "«print(1, end='')»\npprint(1)\n"},
	{"python", "def $F($$$): $$$", "«def f(a):\n    b\n    c»\nclass D: pass\n"},
	{"python", "$A not in $B", "«a not  in b»\na in b\n"},
	{"python", `f("a\n")`, "«f(\"a\\n\")»\nf(\"b\\n\")\n"},
	{"python", "except $E:", "try: a\n«except E: b»\n"},
	{"ruby", "puts $X", "«puts 1»\nprint 1\n"},
	{"ruby", "$A.each { |$X| $$$ }", "«a.each { |b| c; d }»\na.map { |b| c }\n"},
	{"ruby", "class $C < Base\n$$$\nend", "«class A < Base\n def b; end\nend»\nclass B < Other\nend\n"},
	{"ruby", "$stdout.puts($X)", "«$stdout.puts(1)»\nout.puts(1)\n"},
	{"rust", "$X.unwrap()", "fn f() { ««a.unwrap()».unwrap()»; a.unwrap_or(1); }"},
	{"rust", "println!($$$)", "fn f() { «println!(\"{}\", a)»; print!(\"a\"); }"},
	{"rust", "let $A = $B", "fn f() { «let a = 1;» a = 2; }"},
	{"rust", "fn $F($$$) -> bool { $$$ }", "«fn f(a: u8) -> bool { true }» fn g() {}"},
	{"java", "System.out.println($X)", "class A { void f() { «System.out.println(1)»; System.err.println(1); } }"},
	{"java", "$A == null", "class A { boolean b = «c == null», d = c != null; }"},
	{"java", "if ($C) { $$$ }", "class A { void f() { «if (a) { b(); c(); }» while (a) {} } }"},
	{"java", "class $C { $$$ }", "«class A { int b; }» interface B {}"},
	{"kotlin", "println($X)", "fun f() {\n«println(1)»\nprint(1)\n}\n"},
	{"kotlin", "$X!!", "val a = «b!!»\nval c = !d\n"},
	{"kotlin", "fun $F($$$) { $$$ }", "«fun f(a: Int) { b() }»\nval c = 1\n"},
	{"swift", "print($X)", "«print(1)»\nprint(1, 2)\n"},
	{"swift", "try! $X", "let a = «try! f()»\nlet b = try? f()\n"},
	{"swift", "func $F($$$) { $$$ }", "«func f(a: Int) { b() }»\nlet c = 1\n"},
	{"c", "malloc($N)", "void f() { p = «malloc(1)»; calloc(1, 2); }"},
	{"c", "if ($C) { $$$ }", "void f() { «if (a) { b(); c(); }» while (a) {} }"},
	{"c", "return $X", "int f() { «return 1;» }\nvoid g() { return; }"},
	{"c", "int $F($$$) { $$$ }", "«int f(int a) { return 1; }»\nvoid g() {}"},
	{"c", "#include <stdio.h>", "«#include <stdio.h>\n»#include <stdlib.h>\n"},
	{"bash", "rm -rf $X", "«rm -rf \"$dir\"»\nrm -f a\n"},
	{"bash", "echo $$$", "«echo a b»\nprintf echo\n"},
	{"bash", "if $C; then $$$; fi", "«if a; then b; c; fi»\n«if a\nthen\n b\nfi»\nwhile a; do b; done\n"},
}

func TestPatterns(t *testing.T) {
	for _, tt := range patternCases {
		t.Run(tt.language+" "+tt.pattern, func(t *testing.T) {
			m, err := compile(tt.language, tt.pattern)
			if err != nil {
				t.Fatal(err)
			}
			checkMarked(t, m, tt.language, tt.marked)
		})
	}
}

func TestBadPatternsGiveTheirPosition(t *testing.T) {
	for _, tt := range []struct {
		language, pattern, message string
		offset                     int
	}{
		{"go", " ", "empty", 0},
		{"go", " $$$", "alone", 1},
		{"go", "a()\nb()", "more than one", 4},
		{"javascript", " a(); b()", "more than one", 6},
		{"javascript", "f(a, #)", "not valid", 5},
		{"python", "f(", "not valid", 0},
	} {
		_, err := compile(tt.language, tt.pattern)
		if e, ok := errors.AsType[*Error](err); !ok || e.Offset != tt.offset || !strings.Contains(e.Message, tt.message) {
			t.Errorf("%q: got %#v, want %q at %d", tt.pattern, err, tt.message, tt.offset)
		}
	}
	for language := range grammars {
		for _, pattern := range []string{"f(", "f($A", "func (", "((", ")", "if {", `"a`, "f($A,,]"} {
			if _, err := compile(language, pattern); err == nil {
				t.Errorf("%s accepts %q", language, pattern)
			}
		}
	}
}

func TestLiteralsLeaveOutWhatARunMakesOptional(t *testing.T) {
	m, err := compile("javascript", "send($$$, /* last */ done)")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := m.Literals(), []string{"done", "send", "(", ")"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLargeTrees(t *testing.T) {
	deep := strings.Repeat("[", 50_000) + "1" + strings.Repeat("]", 50_000)
	for pattern, marked := range map[string]string{
		"$A == $A": "«" + deep + " == " + deep + "»",
		"f(" + strings.Repeat("$$$, a, ", 30) + "b)": "b; f(" + strings.Repeat("a, ", 5000) + "c)",
	} {
		m, err := compile("javascript", pattern)
		if err != nil {
			t.Fatal(err)
		}
		checkMarked(t, m, "javascript", marked)
	}
}

func FuzzCompilePattern(f *testing.F) {
	languages := slices.Sorted(maps.Keys(grammars))
	for _, tt := range patternCases {
		f.Add(uint8(slices.Index(languages, tt.language)), tt.pattern)
	}
	f.Fuzz(func(t *testing.T, index uint8, pattern string) {
		if len(pattern) > 200 {
			t.Skip("a long heredoc name aborts the Ruby grammar")
		}
		language := languages[int(index)%len(languages)]
		m, err := compile(language, pattern)
		if err != nil {
			checkPosition(t, err, pattern)
			return
		}
		for _, literal := range m.Literals() {
			if !strings.Contains(pattern, literal) {
				t.Errorf("the literal %q is not in the pattern", literal)
			}
		}
		if _, err := m.Find(parserFor(language), []byte(pattern)); err != nil {
			t.Error(err)
		}
	})
}

func checkPosition(t *testing.T, err error, source string) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || e.Offset < 0 || e.Offset > len(source) {
		t.Errorf("%#v has no position in %q", err, source)
	}
}
