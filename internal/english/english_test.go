package english

import "testing"

func TestSingular(t *testing.T) {
	for plural, want := range map[string]string{
		"skills": "skill", "categories": "category", "boxes": "box", "classes": "class", "apis": "api", "caches": "cache",
		"topics": "topic", "status": "status", "process": "process", "redis": "redis", "analytics": "analytics", "js": "js",
	} {
		if got := Singular(plural); got != want || IsPlural(plural) != (plural != want) {
			t.Errorf("Singular(%q) = %q and IsPlural is %v; want %q", plural, got, IsPlural(plural), want)
		}
	}
}

func TestSpell(t *testing.T) {
	for n, want := range map[int]string{0: "zero", 13: "thirteen", 20: "twenty", 41: "forty-one", 99: "ninety-nine"} {
		if got := Spell(n); got != want {
			t.Errorf("Spell(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestLexicon(t *testing.T) {
	l := WordList("a_b built-in é x")
	for word, want := range map[string]bool{"A_B": true, "Built-In": true, "é": true, "X": true, "": false, "built": false, "a\x7fb": false} {
		if l.Has([]byte(word)) != want {
			t.Errorf("Has(%q) = %v", word, !want)
		}
	}
}
