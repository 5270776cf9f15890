//go:build cgo

package treematch

// A setting is code around a pattern that may let it parse. What follows may finish
// the pattern's own node, as " {}" does for "if $X"; it is then left out of the match.
type setting struct{ before, after string }

// A dialect is what patterns need to know of one language.
type dialect struct {
	settings []setting // in the order in which they are tried
	// quoted names the nodes in which text between the children is content.
	quoted []string
	// listed names the nodes whose statements count as one child, as they do in ast-grep.
	listed []string
	// lineEnds names the tokens that a line end can stand for.
	lineEnds     []string
	declarations func(text []byte) [][2]int
}

var script = dialect{
	settings: []setting{
		{"", ""}, {"", " {}"}, {"(", "\n)"}, {"try {} ", ""},
		{"class C {", "\n}"}, {"({", "\n})"}, {"switch (x) {", "\n}"}, {"", "\nclass C {}"},
	},
	quoted: []string{"template_string"},
}

var dialects = map[string]dialect{
	"go": {
		// At the top level, pkg.F(x) would be a conversion to the type pkg.F.
		settings: []setting{
			{"func _() {\n", "\n}"}, {"", "\n"}, {"func _() {\n", " {}\n}"}, {"var _ ", "\n"},
			{"func _() { switch {\n", "\n}}"}, {"var _ = T{", "}\n"}, {"type _ struct {\n", "\n}"},
		},
		quoted:       []string{"interpreted_string_literal"},
		listed:       []string{"block"},
		declarations: goDeclarations,
	},
	"javascript": script,
	"typescript": script,
	"tsx":        script,
	"python": {
		settings: []setting{{"", "\n"}, {"", " pass\n"}, {"", ": pass\n"}, {"", "\ndef f(): pass\n"}, {"try: pass\n", "\n"}, {"try: pass\n", " pass\n"}},
		quoted:   []string{"string_content", "format_specifier"},
	},
	"ruby": {settings: []setting{{"", "\n"}, {"", "\nend\n"}, {"begin\n", "\nend\n"}, {"{", "}\n"}}, lineEnds: []string{";"}},
	"rust": {
		settings: []setting{{"", "\n"}, {"", ";"}, {"", " {}"}, {"type T = ", ";"}, {"match x {", "\n}"}, {"struct S {", "\n}"}},
		quoted:   []string{"string_literal", "raw_string_literal"},
	},
	"java": {settings: []setting{{"", "\n"}, {"", ";"}, {"", " {}"}, {"class C {", "\n}"}, {"", " class C {}"}, {"try {} ", ""}}},
	"kotlin": {
		settings: []setting{{"", "\n"}, {"", " {}\n"}, {"class C {\n", "\n}\n"}, {"try {} ", "\n"}},
		quoted:   []string{"string_literal", "character_literal"},
	},
	"swift": {settings: []setting{{"", "\n"}, {"", " {}\n"}, {"class C {\n", "\n}\n"}}},
	"c": {
		// At the top level, f(x) would be a type.
		settings: []setting{{"void f() {\n", "\n}"}, {"void f() {\n", ";\n}"}, {"", "\n"}, {"void f() {\n", " {}\n}"}},
	},
	"bash": {settings: []setting{{"", "\n"}}, quoted: []string{"string"}, lineEnds: []string{";"}},
}
