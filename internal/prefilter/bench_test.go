package prefilter

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var nouns = strings.Fields(`skills rules agents templates commands hooks plugins adapters policies standards
	procedures frameworks guides examples packages modules providers workflows scripts tools
	prompts recipes themes languages integrations checks gates registers schemas presets
	servers clients drivers engines formats filters parsers linters widgets components
	layouts pages routes models tasks jobs actions roles profiles features
	extensions connectors handlers services libraries patterns principles controls domains chapters
	lessons exercises tutorials articles posts reports charts icons fonts locales
	migrations fixtures benchmarks datasets notebooks playbooks runbooks checklists personas snippets
	validators generators loaders exporters importers detectors scanners backends targets platforms
	endpoints queries tables views indexes events signals metrics dashboards alerts`)

// benchText is the file that PREFILTER_BENCH_TEXT names, else a sample of prose.
func benchText(b *testing.B) []byte {
	path := os.Getenv("PREFILTER_BENCH_TEXT")
	if path == "" {
		const sample = "A claim is something that a file says, and a fact is what the repository holds. " +
			"When the two no longer agree, the **rules** report it with the evidence; see `docs/usage.md`.\n"
		return []byte(strings.Repeat(sample, 5000))
	}
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return text
}

func benchWords(n int) []spec {
	rng := rand.New(rand.NewPCG(7, 8))
	words := append([]string(nil), nouns...)
	for len(words) < n {
		words = append(words, randomString(rng, "etaoinsrcldupmhfgy", 4+rng.IntN(8)))
	}
	return literals(words[:n]...)
}

func BenchmarkEach(b *testing.B) {
	text := benchText(b)
	for _, n := range []int{2, 30, 100, 2000} {
		set := compile(benchWords(n))
		for _, s := range everyForm(set) {
			b.Run(fmt.Sprintf("patterns=%d/form=%d", n, s.kernels[0].form), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					s.Each(text, func(int, int) {})
				}
			})
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for _, n := range []int{2, 30, 100, 2000} {
		specs := benchWords(n)
		b.Run(fmt.Sprintf("patterns=%d", n), func(b *testing.B) {
			for b.Loop() {
				compile(specs)
			}
		})
	}
}
