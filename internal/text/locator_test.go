package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/finding"
)

func TestLineHashMatchesPython(t *testing.T) {
	// Both constants were printed by Python.
	const (
		hash   = "e7bacb5e78418779"
		spaces = "\u0009\u000a\u000b\u000c\u000d\u001c\u001d\u001e\u001f\u0020\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
	)
	if got := LineHash([]byte(spaces + "eight skills é" + spaces)); got != hash {
		t.Errorf("got %s, want %s", got, hash)
	}
	for r := range rune(unicode.MaxRune + 1) {
		if isSpace(r) != strings.ContainsRune(spaces, r) {
			t.Errorf("isSpace(%U) = %v", r, isSpace(r))
		}
	}
}

func spanOf(text string, start, end int) finding.Span {
	var l Locator
	l.Reset("a.md", []byte(text))
	return l.Span(start, end)
}

func TestSpan(t *testing.T) {
	const text = "one\r\n  技能🚀 eight\r\nskills"
	start := strings.Index(text, "eight")
	want := finding.Span{
		Path: "a.md", Line: 2, Column: 7, EndColumn: 12, ByteColumn: 14, EndByteColumn: 19, Offset: start,
		Text: "技能🚀 eight", MarkStart: 11, MarkEnd: 16, LineHash: LineHash([]byte("技能🚀 eight")),
	}
	if got := spanOf(text, start, len(text)); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestSpanQuotesRoundTheClaim(t *testing.T) {
	for _, tt := range []struct {
		name      string
		has, want [3]int // characters before, in and after the claim
	}{
		{"fits", [3]int{150, 10, 40}, [3]int{150, 10, 40}},
		{"middle", [3]int{500, 10, 500}, [3]int{95, 10, 95}},
		{"near the start", [3]int{5, 10, 500}, [3]int{5, 10, 185}},
		{"near the end", [3]int{500, 10, 5}, [3]int{185, 10, 5}},
		{"long claim", [3]int{50, 300, 50}, [3]int{0, 200, 0}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			parts := func(n [3]int) [3]string {
				return [3]string{strings.Repeat("é", n[0]), strings.Repeat("技", n[1]), strings.Repeat("🚀", n[2])}
			}
			p := parts(tt.has)
			s := spanOf(p[0]+p[1]+p[2], len(p[0]), len(p[0]+p[1]))
			if got := [3]string{s.Text[:s.MarkStart], s.Text[s.MarkStart:s.MarkEnd], s.Text[s.MarkEnd:]}; got != parts(tt.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestOffsetsInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\n", " ", "\u00a0", "word", "技", "🚀", strings.Repeat("long é", 30)}
	var l Locator
	for range 200 {
		text, offsets := "", []int{0}
		for range rng.IntN(40) {
			text += pieces[rng.IntN(len(pieces))]
			offsets = append(offsets, len(text))
		}
		l.Reset("a.md", []byte(text))
		for range 40 {
			a, b := offsets[rng.IntN(len(offsets))], offsets[rng.IntN(len(offsets))]
			checkSpan(t, &l, text, min(a, b), max(a, b))
		}
	}
}

// checkSpan compares the locator with a plain count, and with a CRLF copy.
func checkSpan(t *testing.T, l *Locator, text string, start, end int) {
	t.Helper()
	lines := strings.Split(text[:start], "\n")
	number := len(lines)
	line := strings.Split(text, "\n")[number-1]
	got := l.Span(start, end)
	if got.Line != number || got.Column != utf8.RuneCountInString(lines[number-1])+1 || got.LineHash != LineHash([]byte(line)) {
		t.Fatalf("%q at %d: %+v", text, start, got)
	}
	if from, to := l.Line(start); text[from:to] != line {
		t.Fatalf("%q at %d: line %q, want %q", text, start, text[from:to], line)
	}
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	twin := spanOf(crlf(text), len(crlf(text[:start])), len(crlf(text[:end])))
	if twin.Offset = start; twin != got {
		t.Fatalf("%q at %d:\n  LF %+v\nCRLF %+v", text, start, got, twin)
	}
}

// Work in proportion to the line for each hit would keep this test running for hours.
func TestManyHitsOnOneLongLine(t *testing.T) {
	const hits, unit = 200_000, "é ships eight skills, and then some more words.. "
	var l Locator
	l.Reset("a.md", []byte("above\n"+strings.Repeat(unit, hits)+"\nbelow"))
	for i := range hits {
		at := len("above\n") + i*len(unit)
		if s := l.Span(at, at+2); s.Line != 2 || s.Column != i*utf8.RuneCountInString(unit)+1 {
			t.Fatalf("hit %d: %+v", i, s)
		}
		start, end := l.Line(at)
		l.Line(start - 1)
		l.Line(end + 1)
	}
}
