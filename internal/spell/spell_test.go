package spell

import (
	"math/rand/v2"
	"testing"
)

func TestSuggest(t *testing.T) {
	choices := []string{"include", "exclude", "fail_on", "glob", "key", "warning", "PF-02", "PF-01", "café.md", "x"}
	for word, want := range map[string]string{
		"exclde":   "exclude",
		"excludes": "exclude",
		"inlcude":  "include",
		"fail-on":  "fail_on",
		"GLOB":     "glob",
		"kye":      "key",
		"warn":     "warning",
		"pf01":     "PF-01",
		"PF-09":    "PF-01",
		"cafe.md":  "café.md",
		"X":        "x",
		"y":        "",
		"wa":       "",
		"blog":     "",
		"ignore":   "",
		"":         "",
	} {
		if got, ok := Suggest(word, choices); got != want || ok != (want != "") {
			t.Errorf("Suggest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestLimitOnlyCutsTheCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() []rune {
		letters := make([]rune, random.IntN(8))
		for i := range letters {
			letters[i] = 'a' + random.Int32N(3)
		}
		return letters
	}
	for range 5000 {
		a, b, limit := word(), word(), random.IntN(4)
		if got, want := slips(a, b, limit), min(slips(b, a, 99), limit+1); got != want {
			t.Fatalf("slips(%q, %q, %d) = %d, want %d", string(a), string(b), limit, got, want)
		}
	}
}
