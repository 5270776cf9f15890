package stale

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/tree"
)

// A counter judges counts.
type counter struct {
	reader
	tracer tracer
	// advertised says, by noun, whether the project's front docs count it.
	advertised func() []bool
}

func newCounter(r reader, t *tree.Tree) *counter {
	c := &counter{reader: r}
	c.tracer.extract = c.sayingsOf
	c.advertised = sync.OnceValue(func() []bool { return c.advertisedIn(t) })
	return c
}

func ruleFor(noun string) string {
	switch noun {
	case "skills":
		return skillCount.ID
	case "rules":
		return ruleCount.ID
	default:
		return otherCount.ID
	}
}

// A countClaim is a count in its context.
type countClaim struct {
	claim.Count
	claim.Reading
	doc  string
	noun *facts.Noun
	// candidates are the collections that it may speak of, the likeliest first.
	candidates []*facts.Collection
	// tied is set when something besides the number ties it to this repository.
	tied     bool
	isSample bool
	// fix holds the number as it is written, if it may be rewritten.
	fix        *finding.Fix
	hasArticle bool
}

func (c *counter) judge(f *check.File, counts []claim.Count) {
	present := sayings{}
	for i, count := range counts {
		noun := c.facts.Nouns[count.Noun]
		if !f.Runs(ruleFor(noun.Name)) {
			continue
		}
		cc := &countClaim{Count: count, Reading: claim.Read(f.Text, count, c.facts.Names), doc: f.Path, noun: noun}
		if isLaterInRow(f.Text, counts[max(0, i-maxRowCounts):i], count) {
			cc.Wording = claim.Subset
		}
		// "one skill" and "0 agents" count a collection only when they say so.
		if count.Value < 2 && cc.Wording != claim.Total {
			continue
		}
		cc.candidates = noun.Candidates(f.Path, mentions(&f.Doc, count))
		if len(cc.candidates) == 0 {
			continue
		}
		if likeliest := cc.candidates[0]; count.Holds(likeliest.Size()) {
			if f.Explaining() {
				f.Explain(count.Start, "it says", count.Amount(), noun.Name+", and", likeliest.Source(), "holds", strconv.Itoa(likeliest.Size()))
			}
			continue
		}
		h := f.CountHeuristic(count)
		candidate := &check.Candidate{Heuristic: heuristic(f, h)}
		cc.tied = cc.Wording != claim.Subset && c.isTied(&f.Doc, cc)
		cc.describe(candidate, cc.likeliest())
		if !slices.ContainsFunc(cc.candidates, func(c *facts.Collection) bool { return count.Holds(c.Size()) }) {
			candidate.Level = cc.level()
		}
		if cc.Bound == claim.Exact && cc.Value > 1 && mayFix(&f.Doc, count.Start, h) {
			cc.hasArticle = followsArticle(f.Text, count.Start)
			cc.fix = &finding.Fix{Start: count.Start, End: count.NumberEnd, Text: string(f.Text[count.Start:count.NumberEnd])}
		}
		if cc.fix != nil && (f.Proves || candidate.Level == finding.Error) {
			cc.fix.Digest = f.Digest()
		}
		if candidate.Level == finding.Error {
			candidate.Fix = cc.fixTo(cc.likeliest().Size())
		}
		// The fences of a skill or an agent show what it will print about some other project.
		cc.isSample = isPrompt(f.Path) && f.Outline().FenceAt(count.Start) != nil
		said := cc.saying(f.Text)
		present.add(said.figure, said.sentence)
		if cc.canBeProved() && (candidate.Heuristic == "" || candidate.Heuristic.IsWeak()) {
			candidate.Prove = c.prover(cc, said, present)
		}
		if candidate.Level != 0 || candidate.Prove != nil {
			f.Add(count.Start, count.End, candidate)
		}
	}
}

const maxRowCounts = 8

// isLaterInRow spots the columns of a comparison, of which only the first is the project's own.
func isLaterInRow(text []byte, earlier []claim.Count, count claim.Count) bool {
	return slices.ContainsFunc(earlier, func(other claim.Count) bool {
		if other.Noun != count.Noun || count.Start-other.NumberEnd > maxCell {
			return false
		}
		between := text[other.NumberEnd:count.Start]
		return bytes.IndexByte(between, '\n') < 0 && bytes.IndexByte(between, '|') >= 0
	})
}

const maxCell = 240

// mentions yields the names on a count's line, then the heading above it as one name.
func mentions(doc *claim.Doc, count claim.Count) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, end := claim.LineAround(doc.Text, count.Start)
		if claim.IsManifest(doc.Path) { // whose name is a line or two above
			start, _ = claim.LineAround(doc.Text, max(0, start-1))
			start, _ = claim.LineAround(doc.Text, max(0, start-1))
		}
		for at := start; at < end; at++ {
			from := at
			for at < end && (english.IsAlnum(doc.Text[at]) || doc.Text[at] == '-' || doc.Text[at] == '_') {
				at++
			}
			if at > from && !yield(doc.Text[from:at]) {
				return
			}
		}
		for heading := range doc.Above(count.Start) {
			title, _, _ := strings.Cut(string(heading.Title), "(")
			yield([]byte(strings.Join(english.Words(title), "-")))
			return
		}
	}
}

// likeliest returns the collection to hold the claim against when history
// cannot say: the first that is near it, else the first.
func (c *countClaim) likeliest() *facts.Collection {
	for _, collection := range c.candidates {
		if collection.Primary && c.Near(collection.Size()) && c.isMajor(collection) {
			return collection
		}
	}
	return c.candidates[0]
}

// isMajor reports whether a collection is the likeliest one, or much the same
// thing counted in another way. A small copy for one tool is not.
func (c *countClaim) isMajor(collection *facts.Collection) bool {
	return 10*collection.Size() >= 6*c.candidates[0].Size()
}

func (c *countClaim) describe(candidate *check.Candidate, collection *facts.Collection) {
	noun := c.noun.Name
	if c.Value == 1 {
		noun = english.Singular(noun)
	}
	candidate.Rule, candidate.Subject = ruleFor(c.noun.Name), c.noun.Name
	candidate.Claimed, candidate.Actual = strconv.Itoa(c.Value), strconv.Itoa(collection.Size())
	candidate.Message = "says " + c.Amount() + " " + noun + ", but " + collection.Source() + " holds " + candidate.Actual
}

func figureOf(c claim.Count) string { return strconv.Itoa(c.Noun) + "=" + c.Amount() }

func (c *countClaim) saying(text []byte) saying {
	return saying{
		figure:      figureOf(c.Count),
		sentence:    sentenceOf(text, min(c.Start, c.NounStart), c.End),
		distinctive: c.Value >= smallCount || c.Wording >= claim.Definite,
	}
}

// sayingsOf extracts the counts of an old revision that could be totals.
func (c *counter) sayingsOf(doc *claim.Doc) sayings {
	said := sayings{}
	counts, _ := c.find(doc)
	for _, count := range counts {
		if wording := claim.Read(doc.Text, count, c.facts.Names).Wording; wording != claim.Subset {
			said.add(figureOf(count), sentenceOf(doc.Text, min(count.Start, count.NounStart), count.End))
			said[figureOf(count)].total = said[figureOf(count)].total || wording == claim.Total
		}
	}
	return said
}
