package prefilter

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A spec is a pattern in a form that the naive search reads for itself.
type spec struct {
	literal string
	classes []string
}

func compile(specs []spec) *Set {
	patterns := make([]Pattern, len(specs))
	for i, s := range specs {
		if s.classes != nil {
			patterns[i] = Classes(s.classes...)
		} else {
			patterns[i] = Literal(s.literal)
		}
	}
	return New(patterns)
}

func literals(words ...string) []spec {
	specs := make([]spec, len(words))
	for i, word := range words {
		specs[i].literal = word
	}
	return specs
}

func upper(c byte) byte {
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

func (s spec) starts(text []byte) bool {
	for i, class := range s.classes {
		if i >= len(text) || strings.IndexByte(class, text[i]) < 0 {
			return false
		}
	}
	for i := range len(s.literal) {
		if i >= len(text) || upper(text[i]) != upper(s.literal[i]) {
			return false
		}
	}
	return true
}

func naive(specs []spec, text []byte) (found []occurrence) {
	for offset := range text {
		for i, s := range specs {
			if s.starts(text[offset:]) {
				found = append(found, occurrence{offset, i})
			}
		}
	}
	return found
}

func collect(set *Set, text []byte) (found []occurrence) {
	set.Each(text, func(pattern, offset int) { found = append(found, occurrence{offset, pattern}) })
	return found
}

// everyForm returns the set once for each form of kernel that can run here.
func everyForm(set *Set) []*Set {
	var sets []*Set
	for f := portableForm; f <= best; f++ {
		twin := *set
		twin.kernels = slices.Clone(set.kernels)
		for i := range twin.kernels {
			twin.kernels[i].form = f
		}
		sets = append(sets, &twin)
	}
	return sets
}

func checkAgainstNaive(t *testing.T, specs []spec, text []byte) {
	t.Helper()
	set, want := compile(specs), naive(specs, text)
	for _, s := range everyForm(set) {
		if got := collect(s, text); !slices.Equal(got, want) {
			t.Fatalf("form=%d: %q in %q:\n got %v\nwant %v", s.kernels[0].form, specs, text, got, want)
		}
	}
}

func TestEach(t *testing.T) {
	const digits = "0123456789"
	for _, tt := range []struct {
		name  string
		specs []spec
		text  string
		want  []occurrence
	}{
		{"no patterns", nil, "skills", nil},
		{"no text", literals("a"), "", nil},
		{"any case", literals("Skills"), "sKILLS skill", []occurrence{{0, 0}}},
		{"only letters fold", literals("a[b]@"), "a{b}` A[B]@", []occurrence{{6, 0}}},
		{"only ASCII folds", literals("é"), "É é", []occurrence{{3, 0}}},
		{"cut off at either end", literals("entities"), "ities entit", nil},
		{"overlapping", literals("aa"), "aaa", []occurrence{{0, 0}, {1, 0}}},
		{"same twice", literals("rules", "RULES"), "rules", []occurrence{{0, 0}, {0, 1}}},
		{"late window, early start", literals("tent", "attentive quiz"), "attentive quiz", []occurrence{{0, 1}, {2, 0}}},
		{"last byte", literals("s"), "rules", []occurrence{{4, 0}}},
		{"padding is not text", literals("s\x00"), "rules", nil},
		{"classes", []spec{{classes: []string{digits, ".", digits}}}, "1. .2 3.4", []occurrence{{6, 0}}},
		{"classes keep case", []spec{{classes: []string{"v", digits}}}, "V1 v2", []occurrence{{3, 0}}},
		{"empty class", []spec{{classes: []string{"a", ""}}}, "aa", nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := collect(compile(tt.specs), []byte(tt.text)); !slices.Equal(got, tt.want) {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

func TestZeroPatternOccursNowhere(t *testing.T) {
	got := collect(New([]Pattern{{}, Literal("b")}), []byte("a\x00b"))
	if want := []occurrence{{2, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var alphabets = []string{"aA", "abAB \x00", "aeqAQ!1@`[{\x80\xc1\xe1\xff", "etaoinsrcldupmhfgy ETA.\n01"}

func randomString(rng *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(b)
}

// randomCase returns patterns, and a text that holds some of them.
func randomCase(rng *rand.Rand, patterns, size int) ([]spec, []byte) {
	alphabet := alphabets[rng.IntN(len(alphabets))]
	specs := make([]spec, patterns)
	for i := range specs {
		if rng.IntN(6) > 0 {
			specs[i].literal = randomString(rng, alphabet, 1+rng.IntN(24))
			continue
		}
		for range 1 + rng.IntN(shapeSize) {
			specs[i].classes = append(specs[i].classes, randomString(rng, alphabet, rng.IntN(5)))
		}
	}
	var text []byte
	for len(text) < size {
		text = append(text, randomString(rng, alphabet, rng.IntN(40))...)
		text = append(text, specs[rng.IntN(len(specs))].literal...)
	}
	return specs, text[:size]
}

func TestAgreesWithNaiveSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for size := range 400 {
		specs, text := randomCase(rng, 1+rng.IntN(20), size)
		checkAgainstNaive(t, specs, text)
	}
	const batch = batchWords * wordSpan
	for size := 2*batch - 4; size < 2*batch+8; size++ {
		specs, text := randomCase(rng, 1+rng.IntN(40), size)
		checkAgainstNaive(t, specs, text)
	}
	for range 3 {
		specs, text := randomCase(rng, 2000, 500)
		checkAgainstNaive(t, specs, text)
	}
}

func TestKernelsAgree(t *testing.T) {
	if best == portableForm {
		t.Skip("this build or processor has no vector kernel")
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		specs, text := randomCase(rng, 1+rng.IntN(2*crowded), 1+rng.IntN(5000))
		var want []occurrence
		for f, set := range everyForm(compile(specs)) {
			var got []occurrence
			set.Each(text, func(pattern, offset int) { got = append(got, occurrence{offset, pattern}) })
			if f == 0 {
				want = got
			} else if !slices.Equal(got, want) {
				t.Fatalf("%q in %q:\n  form %d: %v\nportable: %v", specs, text, f, got, want)
			}
		}
	}
}

func TestEachDoesNotAllocate(t *testing.T) {
	set, text := compile(literals(nouns[:30]...)), bytes.Repeat([]byte("ten skills and two rules. "), 500)
	for _, s := range everyForm(set) {
		found := 0
		allocs := testing.AllocsPerRun(5, func() { s.Each(text, func(int, int) { found++ }) })
		if allocs > 0 || found == 0 {
			t.Errorf("form=%d: %v allocations for %d occurrences", s.kernels[0].form, allocs, found)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	specs, text := randomCase(rand.New(rand.NewPCG(5, 6)), 20, 20_000)
	set, want := compile(specs), naive(specs, text)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := collect(set, text); !slices.Equal(got, want) {
				t.Errorf("got %d occurrences, want %d", len(got), len(want))
			}
		})
	}
	group.Wait()
}

func FuzzEach(f *testing.F) {
	f.Add("skills,rule,s", []byte("Eight SKILLS, two rules"))
	f.Fuzz(func(t *testing.T, words string, text []byte) {
		checkAgainstNaive(t, literals(strings.FieldsFunc(words, func(r rune) bool { return r == ',' })...), text)
	})
}
