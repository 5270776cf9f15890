package linematch

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

func TestRequiredLiterals(t *testing.T) {
	for _, tt := range []struct {
		pattern string
		want    literals // nil if every line must be tried
	}{
		{`^TODO\b`, literals{"todo"}},
		{`\w+ fixme: .*`, literals{" fixme: "}},
		{`(foo|far|quux)\(`, literals{"far(", "foo(", "quux("}},
		{`colou?r`, literals{"color", "colour"}},
		{`alpha.*|\w+zulu`, literals{"alpha", "zulu"}},
		{`(?i)kb`, literals{"kb", "\u212ab"}},
		{`(?i)é`, literals{"É", "é"}},
		{`v[12]+\.`, literals{"v1", "v2"}},
		{`(ab){2,}`, literals{"abab"}},
		{`(quux)*`, nil},
		{`(quux)?`, nil},
		{`quux|\w`, nil},
		{`^$`, nil},
		{`\x{fffd}`, nil},
	} {
		t.Run(tt.pattern, func(t *testing.T) {
			tree, err := syntax.Parse(tt.pattern, syntax.Perl)
			if err != nil {
				t.Fatal(err)
			}
			got := analyse(tree.Simplify()).inner
			if !got.isUseful() {
				got = nil
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

// checkAgainstRegexp returns whether the prefilter led to a match.
func checkAgainstRegexp(t *testing.T, pattern, src string) bool {
	t.Helper()
	r, err := Compile(pattern)
	plain, plainErr := regexp.Compile(pattern)
	if (err == nil) != (plainErr == nil) {
		t.Fatalf("%#q: got error %v, want %v", pattern, err, plainErr)
	}
	if err != nil {
		return false
	}
	var got, want [][2]int
	r.Each([]byte(src), func(start, end int) { got = append(got, [2]int{start, end}) })
	offset := 0
	for line := range strings.Lines(src) {
		for _, m := range plain.FindAllStringIndex(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), -1) {
			want = append(want, [2]int{offset + m[0], offset + m[1]})
		}
		offset += len(line)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%#q in %q:\n got %v\nwant %v", pattern, src, got, want)
	}
	return r.filter != nil && len(got) > 0
}

func pick(rng *rand.Rand, choices ...string) string { return choices[rng.IntN(len(choices))] }

func randomPattern(rng *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(rng, "k", "K", "b", "kb", "bbk", "é", "1", " ", `\n`, `\r`, ".", `\d`, `\w`, "[kb]", "[^k]",
			"^", "$", `\b`, "", `\x{fffd}`, strings.Repeat("kb", 12))
	}
	a, b := randomPattern(rng, depth-1), randomPattern(rng, rng.IntN(depth))
	return pick(rng, a+b, a+b, b+a, "("+a+"|"+b+")", "(?i:"+a+")"+b, b+"(?:"+a+")"+pick(rng, "?", "*", "+", "+?", "{2}", "{1,3}"))
}

func TestAgreesWithRegexpOnEachLine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	filtered := 0
	for range 4000 {
		var src strings.Builder
		for range rng.IntN(300) {
			src.WriteString(pick(rng, "k", "k", "K", "\u212a", "b", "b", "B", "kb", "é", "É", "1", " ", "\n", "\r\n", "\r",
				"\xff", strings.Repeat("kb", 12)))
		}
		if checkAgainstRegexp(t, randomPattern(rng, rng.IntN(5)), src.String()) {
			filtered++
		}
	}
	if filtered < 1000 {
		t.Errorf("only %d cases matched through the prefilter", filtered)
	}
}

func TestLongListOfWordsIsFiltered(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	words := make([]string, 1000)
	for i := range words {
		for range 8 {
			words[i] += string(rune('a' + rng.IntN(26)))
		}
	}
	if !checkAgainstRegexp(t, `\b(`+strings.Join(words, "|")+`)\b`, "no\nuse "+words[700]+"\n"+words[3]+"s") {
		t.Error("no match came through the prefilter")
	}
}

// Running the expression for each hit would keep this test running for hours.
func TestLongLineIsMatchedOnce(t *testing.T) {
	checkAgainstRegexp(t, `\bquux\w*!`, strings.Repeat("quux ", 200_000)+"quux!")
}

func FuzzEach(f *testing.F) {
	f.Add(`(?i)^(foo|ks)+\d?$`, "FOO1\r\n\u212aſ\nfoo bar")
	f.Add(`[^\x00-\x{10ffff}]|\x{d800}`, "\xed\xa0\x80")
	f.Fuzz(func(t *testing.T, pattern, src string) { checkAgainstRegexp(t, pattern, src) })
}
