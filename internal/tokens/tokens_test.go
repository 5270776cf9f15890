package tokens

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

type hit struct{ name, start, end int }

func hits(m *Matcher, text string) (found []hit) {
	m.Each([]byte(text), func(name, start, end int) { found = append(found, hit{name, start, end}) })
	return found
}

// everyForm returns the matcher with each way of proposing offsets.
func everyForm(names []string, options Options) map[string]*Matcher {
	chosen := New(names, options)
	token := *chosen.names.token
	token.vector = false
	portable := newSieve(newNameSet(names, &token, options.FoldCase))
	portable.filter.vector = false
	if portable.leads != nil {
		portable.leads.vector = false
	}
	return map[string]*Matcher{
		"chosen":    chosen,
		"prefilter": {names: chosen.names, few: newPrefilter(names)},
		"sieve":     {names: chosen.names, many: newSieve(chosen.names)},
		"portable":  {names: portable.names, many: portable},
	}
}

func naive(names []string, options Options, text string) (found []hit) {
	isToken := func(i int) bool {
		return 0 <= i && i < len(text) && strings.IndexByte(WordBytes+options.Extra, text[i]) >= 0
	}
	fold := func(s string) string {
		folded := []byte(s)
		for i, b := range folded {
			if options.FoldCase && 'a' <= b && b <= 'z' {
				folded[i] = b - 'a' + 'A'
			}
		}
		return string(folded)
	}
	folded := fold(text)
	for i, name := range names {
		name = fold(name)
		for start := range len(text) {
			if end := start + len(name); name != "" && strings.HasPrefix(folded[start:], name) && !isToken(start-1) && !isToken(end) {
				found = append(found, hit{i, start, end})
			}
		}
	}
	slices.SortFunc(found, func(a, b hit) int { return cmp.Or(a.start-b.start, a.end-b.end, a.name-b.name) })
	return found
}

func expect(t *testing.T, names []string, options Options, text string, want []hit) {
	t.Helper()
	for form, m := range everyForm(names, options) {
		if got := hits(m, text); !slices.Equal(got, want) {
			t.Fatalf("%s with %+v: %q in %q\ngot  %v\nwant %v", form, options, names, text, got, want)
		}
	}
}

func TestWholeTokens(t *testing.T) {
	dotted, folded := Options{Extra: ".:"}, Options{FoldCase: true}
	for _, tt := range []struct {
		name, names string
		options     Options
		text        string
		want        []hit
	}{
		{"alone", "vehicle", Options{}, "vehicle", []hit{{0, 0, 7}}},
		{"parts of longer tokens", "vehicle", Options{}, "vehicles vehicle_parts dealer_vehicle vehicle2", nil},
		{"after a near miss", "vin", Options{}, "vins `vin`.", []hit{{0, 6, 9}}},
		{"extra bytes", "a.b|a.b::c", dotted, "a.b::c a.b. x.a.b (a.b)", []hit{{1, 0, 6}, {0, 19, 22}}},
		{"case matters", "vin", Options{}, "VIN", nil},
		{"case folded", "vin|VIN", folded, "Vin", []hit{{0, 0, 3}, {1, 0, 3}}},
		{"only letters fold", "a_b|é|[x", folded, "a\x7fb É {x", nil},
		{"names within names", "order line|order|line", Options{}, "order line, order lines", []hit{{1, 0, 5}, {0, 0, 10}, {2, 6, 10}, {1, 12, 17}}},
		{"edges that are no token bytes", ".env|c++", Options{}, "a.env .env c++x c++", []hit{{0, 6, 10}, {1, 16, 19}}},
		{"not ASCII", "車両", Options{}, "の車両は a車両", []hit{{0, 3, 9}}},
		{"NUL at the end", "a\x00|\x00", Options{}, "a ", nil},
		{"empty name", "", Options{}, "a  b", nil},
		{"empty text", "a", Options{}, "", nil},
	} {
		t.Run(tt.name, func(t *testing.T) { expect(t, strings.Split(tt.names, "|"), tt.options, tt.text, tt.want) })
	}
	expect(t, nil, Options{}, "no names", nil)
}

func TestEveryFormAgreesWithANaiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{"a", "A", "b", "_", "1", " ", " ", "\n", ".", ":", "-", "é", "\x00", "\xff", "order", strings.Repeat("x", 31)}
	join := func(from []string, n int) string {
		var s strings.Builder
		for range n {
			s.WriteString(from[random.IntN(len(from))])
		}
		return s.String()
	}
	found := 0
	for round := range 1000 {
		names := make([]string, 1+random.IntN(40))
		for i := range names {
			names[i] = join(parts, random.IntN(7))
		}
		options := Options{Extra: []string{"", ".:", "\x00\xc3-"}[round%3], FoldCase: round%2 == 0}
		text := join(slices.Concat(parts, names), random.IntN(2<<random.IntN(10)))
		want := naive(names, options, text)
		expect(t, names, options, text, want)
		found += len(want)
	}
	if found < 10_000 {
		t.Errorf("only %d hits were compared", found)
	}
}

func TestEveryLengthAcrossEveryBoundary(t *testing.T) {
	for _, length := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 63, 64, 65, 66, 130} {
		name := strings.Repeat("n", length)
		for form, m := range everyForm([]string{name}, Options{}) {
			for _, boundary := range []int{3 * wordSpan, chunkWords * wordSpan} {
				for start := boundary - 3*wordSpan; start < boundary+2*wordSpan; start++ {
					text := strings.Repeat(" ", start) + name
					if got := hits(m, text); !slices.Equal(got, []hit{{0, start, len(text)}}) || hits(m, text+"n") != nil {
						t.Fatalf("%s: %d bytes at %d give %v", form, length, start, got)
					}
				}
			}
		}
	}
}

func TestKernelsKnowEveryByte(t *testing.T) {
	var text [256]byte
	for i := range text {
		text[i] = byte(i)
	}
	for b := range text {
		var want [4]uint64
		want[b/wordSpan] = 1 << (b % wordSpan)
		c := newClass(string(text[b : b+1]))
		for _, c.vector = range []bool{hasKernels, false} {
			var got [4]uint64
			if c.mark(text[:], got[:]); got != want {
				t.Errorf("byte %#x, vector %v: %x", b, c.vector, got)
			}
		}
	}
}

func TestFilterKernelsAgreeAndDropNearlyAll(t *testing.T) {
	s := New(numbered("%d_name", 1000), Options{}).many
	text := []byte(strings.Join(numbered("%d_note", 20_000), " "))
	tokens := make([]uint64, len(text)/wordSpan)
	s.names.token.mark(text, tokens)
	sift := func(vector bool) []uint64 {
		starts := slices.Repeat([]uint64{^uint64(0)}, len(tokens)-1)
		s.filter.vector = vector
		s.filter.sift(text, tokens, starts)
		return starts
	}
	starts, passed := sift(false), 0
	for _, word := range starts {
		passed += bits.OnesCount64(word)
	}
	if agree := slices.Equal(sift(hasKernels), starts); !agree || passed == 0 || passed > len(text)/100 {
		t.Errorf("agreement is %v, and %d of %d offsets pass", agree, passed, len(text))
	}
}

func numbered(format string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(format, i)
	}
	return names
}

func TestManyNamesFromManyGoroutines(t *testing.T) {
	names := numbered("public.table_%d", 50_000)
	m := New(names[:40_000], Options{FoldCase: true})
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			got := hits(m, strings.Join(names, "\n"))
			if len(got) != 40_000 || got[39_999].name != 39_999 {
				t.Errorf("found %d names", len(got))
			}
		})
	}
	group.Wait()
}

func TestEachAllocatesNothing(t *testing.T) {
	text := []byte(strings.Repeat("select Coupon_7, .env from orders; ", 300))
	for form, m := range everyForm(append(numbered("coupon_%d", 9), ".env"), Options{FoldCase: true}) {
		found := 0
		if n := testing.AllocsPerRun(1, func() { m.Each(text, func(_, _, _ int) { found++ }) }); n != 0 || found != 1200 {
			t.Errorf("%s: %v allocations, %d hits", form, n, found)
		}
	}
}

func FuzzEach(f *testing.F) {
	f.Add("a.b|a|é", ".:", "a.b a é A", true)
	f.Add("order line|-x", "", strings.Repeat("order line -x ", 12), false)
	f.Fuzz(func(t *testing.T, list, extra, text string, fold bool) {
		names, options := strings.Split(list, "|"), Options{extra, fold}
		expect(t, names, options, text, naive(names, options, text))
	})
}
