package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

// vocabulary is in order of frequency. It has no number, so that the only claims
// are planted ones, and it has words that share letters with the nouns.
var vocabulary = strings.Fields(`the of and to a in is for that with be or as on are by this it not an from each when
	you can must data file use review which if all should will project its has before their any may system
	user change management test process access control where security code within between information only
	required after first service under into record risk document every report without configuration
	following available business implementation application through support owner other request evidence
	response decision local during against error output build content version release current because
	default example policy standard tool script check rule agent command template skill package
	complete temporary complaint understand description language proceed framework provide module plug
	workflow integrate guidance adapt register scheme present promptly recipient mitigate investigate
	organization approval incident quality environment dependency performance deployment repository message
	operation monitoring assessment documentation requirement responsibility architecture authentication
	often weight network someone written existing fulfills schedules messages events options sections
	identify define describe maintain ensure create update remove return include apply verify explain
	simple careful common separate specific internal external public private relevant appropriate critical`)

var (
	adjectives = strings.Fields("reusable built-in specialized core optional portable curated production-ready")
	symbols    = strings.Fields("— → ✅ “ ” é 🚀")
)

// generate writes about size bytes of Markdown, the same every time. It has a
// claim for about every 20 kB, and many near misses.
func generate(size int, write func(name string, content []byte) error) error {
	rng := rand.New(rand.NewPCG(76, 30))
	g := generator{rng: rng, ranks: rand.NewZipf(rng, 1.05, 3, uint64(len(vocabulary)-1))}
	for file := 0; size > 0; file++ {
		g.doc.Reset()
		for want := 500 + int(rng.ExpFloat64()*10_000); g.doc.Len() < want; {
			g.block()
		}
		size -= g.doc.Len()
		if err := write(fmt.Sprintf("area%d/topic%d/page%d.md", file/400, file/20%20, file%20), g.doc.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

type generator struct {
	rng   *rand.Rand
	ranks *rand.Zipf
	doc   bytes.Buffer
}

func (g *generator) pick(choices ...string) string { return choices[g.rng.IntN(len(choices))] }

func (g *generator) block() {
	switch kind := g.rng.IntN(20); {
	case kind < 4:
		fmt.Fprintf(&g.doc, "%s %s\n", g.pick("##", "###"), capitalise(g.words(3)))
	case kind < 9:
		for range 2 + g.rng.IntN(5) {
			fmt.Fprintf(&g.doc, "- %s\n", g.sentence())
		}
	case kind < 11:
		g.doc.WriteString("| Name | Meaning |\n|---|---|\n")
		for range 2 + g.rng.IntN(6) {
			fmt.Fprintf(&g.doc, "| **%s** | %s |\n", g.words(2), g.words(8))
		}
	case kind < 12:
		fmt.Fprintf(&g.doc, "```sh\n%s --%s\n```\n", g.words(3), g.words(1))
	default:
		for range 1 + g.rng.IntN(5) {
			g.doc.WriteString(g.sentence() + g.pick(" ", " ", "\n"))
		}
		g.doc.WriteString(g.sentence() + "\n")
	}
	g.doc.WriteByte('\n')
}

func (g *generator) sentence() string {
	switch kind := g.rng.IntN(1000); {
	case kind < 5:
		return g.countClaim()
	case kind < 6:
		return fmt.Sprintf(g.pick("The current version is %s.", "It is currently v%s.", "We are now at **%s**."), g.version())
	case kind < 60:
		return fmt.Sprintf("It takes %s %s.", g.number(), g.pick("minutes", "days", "attempts"))
	case kind < 100:
		return fmt.Sprintf("%s, as in clause %s.", capitalise(g.words(6)), g.version())
	default:
		return capitalise(g.words(5+g.rng.IntN(18))) + "."
	}
}

func (g *generator) countClaim() string {
	noun := g.pick(nouns...)
	if g.rng.IntN(2) == 0 {
		noun = g.pick(nouns[:2]...)
	}
	for range g.rng.IntN(4) {
		noun = g.pick(adjectives...) + " " + noun
	}
	return fmt.Sprintf(g.pick("This pack ships %s %s.", "It has **%s** %s in all.", "Choose from the %s %s below."), g.number(), noun)
}

func (g *generator) number() string {
	n := 2 + g.rng.IntN(english.LargestSpelled-1)
	return g.pick(strconv.Itoa(n), english.Spell(n))
}

func (g *generator) version() string {
	return fmt.Sprintf("%d.%d.%d", 1+g.rng.IntN(9), g.rng.IntN(20), g.rng.IntN(10))
}

func (g *generator) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = vocabulary[g.ranks.Uint64()]
		switch kind := g.rng.IntN(200); {
		case kind < 2:
			words[i] = g.pick(nouns...)
		case kind < 3:
			words[i] += " " + g.pick(symbols...)
		case kind < 6:
			words[i] = "`" + words[i] + "`"
		case kind < 16 && i < n-1:
			words[i] += ","
		}
	}
	return strings.Join(words, " ")
}

func capitalise(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
