package stale

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/tree"
)

type counter struct {
	sources
	facts  *facts.Set
	finder *claim.CountFinder
	tracer tracer
	// advertised says, by noun, whether the project's front docs count it.
	advertised func() []bool
}

// Counts returns the detector of PF-01, PF-02 and PF-03. included names the
// files that are read beside prose.
func Counts(t *tree.Tree, set *facts.Set, included *glob.Set) check.Detector {
	spellings := make([][]string, len(set.Nouns))
	for i, noun := range set.Nouns {
		spellings[i] = noun.Spellings
	}
	c := &counter{sources: sources{included}, facts: set, finder: claim.NewCountFinder(spellings)}
	c.tracer.extract = c.sayingsOf
	c.advertised = sync.OnceValue(func() []bool { return c.advertisedIn(t) })
	return check.Detector{Rules: []finding.Rule{skillCount, ruleCount, otherCount}, Reads: c.reads, Scan: c.scan}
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
	tied bool
}

func (c *counter) find(doc *claim.Doc) []claim.Count {
	counts := c.finder.Find(doc.Text)
	if len(counts) == 0 {
		return nil
	}
	within := c.within(doc)
	return slices.DeleteFunc(counts, func(count claim.Count) bool { return !within(count.Start) })
}

func (c *counter) scan(f *check.File) {
	present := sayings{}
	for _, count := range c.find(&f.Doc) {
		noun := c.facts.Nouns[count.Noun]
		if !f.Runs(ruleFor(noun.Name)) {
			continue
		}
		cc := &countClaim{Count: count, doc: f.Path, noun: noun}
		cc.candidates = noun.Candidates(f.Path, func() []string { return mentions(&f.Doc, count) })
		if len(cc.candidates) == 0 || count.Holds(cc.candidates[0].Size()) {
			continue
		}
		cc.Reading = claim.Read(f.Text, count, c.facts.Names)
		// "one skill" and "0 agents" count a collection only when they say so.
		if count.Value < 2 && cc.Wording != claim.Total {
			continue
		}
		candidate := &check.Candidate{Heuristic: heuristic(f, f.CountHeuristic(count))}
		cc.tied = cc.Wording != claim.Subset && c.isTied(&f.Doc, cc)
		cc.describe(candidate, cc.likeliest())
		if !slices.ContainsFunc(cc.candidates, func(c *facts.Collection) bool { return count.Holds(c.Size()) }) {
			candidate.Level = cc.level()
		}
		if cc.canBeProved() && (candidate.Heuristic == "" || candidate.Heuristic.IsWeak()) {
			said := cc.saying(f.Text)
			present.add(said.figure, said.sentence)
			candidate.Prove = c.prover(cc, said, present)
		}
		if candidate.Level != 0 || candidate.Prove != nil {
			f.Add(count.Start, count.End, candidate)
		}
	}
}

// mentions returns the names on a count's line and in the heading above it.
func mentions(doc *claim.Doc, count claim.Count) []string {
	start, end := claim.LineAround(doc.Text, count.Start)
	names := strings.FieldsFunc(strings.ToLower(string(doc.Text[start:end])), func(r rune) bool {
		return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for heading := range doc.Outline().Above(count.Start) {
		title, _, _ := strings.Cut(heading.Title, "(")
		return append(names, strings.Join(english.Words(title), "-"))
	}
	return names
}

// likeliest returns the collection to hold the claim against when history
// cannot say: the first that is near it, else the first.
func (c *countClaim) likeliest() *facts.Collection {
	for _, collection := range c.candidates {
		if collection.Primary && c.Near(collection.Size()) {
			return collection
		}
	}
	return c.candidates[0]
}

func (c *countClaim) describe(candidate *check.Candidate, collection *facts.Collection) {
	noun := c.noun.Name
	if c.Value == 1 {
		noun = english.Singular(noun)
	}
	candidate.Rule, candidate.Subject = ruleFor(c.noun.Name), c.noun.Name
	candidate.Claimed, candidate.Actual = strconv.Itoa(c.Value), strconv.Itoa(collection.Size())
	candidate.Message = fmt.Sprintf("says %s %s, but %s holds %d", c.Amount(), noun, collection.Source(), collection.Size())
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
	for _, count := range c.find(doc) {
		if claim.Read(doc.Text, count, c.facts.Names).Wording != claim.Subset {
			said.add(figureOf(count), sentenceOf(doc.Text, min(count.Start, count.NounStart), count.End))
		}
	}
	return said
}
