package text

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// edgeBytes are those on either side of every boundary in UTF-8.
var edgeBytes = []byte{
	0x00, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf,
	0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1, 0xf3, 0xf4, 0xf5, 0xff,
}

func checkValid(t *testing.T, b []byte) {
	if got := validUTF8(b); got != utf8.Valid(b) {
		t.Fatalf("validUTF8(%q) = %v", b[max(0, len(b)-400):], got)
	}
}

func TestValidOnEverySequenceOfEdgeBytes(t *testing.T) {
	b := bytes.Repeat([]byte{'a'}, 140)
	for _, at := range []int{3, 36, 68, 132} {
		for _, b[at] = range edgeBytes {
			for _, b[at+1] = range edgeBytes {
				for _, b[at+2] = range edgeBytes {
					for _, b[at+3] = range edgeBytes {
						checkValid(t, b)
					}
				}
			}
		}
		copy(b[at:], "aaaa")
	}
}

func TestValidOnEveryPairOfBytes(t *testing.T) {
	b := bytes.Repeat([]byte{'a'}, 140)
	for _, tail := range []string{"aa", "\x80a", "\x80\x80"} {
		copy(b[42:], tail)
		for pair := range 1 << 16 {
			b[40], b[41] = byte(pair>>8), byte(pair)
			checkValid(t, b)
		}
	}
}

func TestValidOnDamagedText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "—", "🚀", strings.Repeat("plain ", 12)}
	for range 20_000 {
		var b []byte
		for size := rng.IntN(400); len(b) <= size; {
			b = append(b, pieces[rng.IntN(len(pieces))]...)
		}
		checkValid(t, b)
		checkValid(t, b[:len(b)-1])
		checkValid(t, b[1:])
		b[rng.IntN(len(b))] = edgeBytes[rng.IntN(len(edgeBytes))]
		checkValid(t, b)
	}
}

func TestValidOnLongText(t *testing.T) {
	b := bytes.Repeat([]byte("a—🚀é."), 200_000)
	checkValid(t, b)
	for at := 1 << 20; at < 1<<20+12; at++ {
		b[at] ^= 0x80
		checkValid(t, b)
		b[at] ^= 0x80
	}
}

func BenchmarkValid(b *testing.B) {
	rng := rand.New(rand.NewPCG(3, 4))
	var markdown []byte
	for len(markdown) < 256<<10 {
		markdown = append(markdown, strings.Repeat("word ", rng.IntN(100))...)
		markdown = append(markdown, []string{"—", "→", "✅", "🚀", "├──"}[rng.IntN(5)]...)
	}
	run := func(name string, valid func([]byte) bool, sample []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(sample)))
			for b.Loop() {
				valid(sample)
			}
		})
	}
	chinese := bytes.Repeat([]byte("这个包有 8 个技能。\n"), 10_000)
	run("markdown/ours", validUTF8, markdown)
	run("markdown/standard", utf8.Valid, markdown)
	run("chinese/ours", validUTF8, chinese)
	run("chinese/standard", utf8.Valid, chinese)
}
