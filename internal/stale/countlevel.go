package stale

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

const (
	// Below smallCount, numbers are all over prose: "if two skills need it"
	// agrees with every collection that once had two.
	smallCount = 5
	// From largeCount on, to have been exactly right is no accident.
	largeCount = 15
)

// advertisedIn reads the docs at the root, whatever is being scanned, for the
// nouns that the project counts when it describes itself.
func (c *counter) advertisedIn(t *tree.Tree) []bool {
	advertised := make([]bool, len(c.facts.Nouns))
	for _, name := range t.Files() {
		if strings.Contains(name, "/") && !strings.HasSuffix(path.Dir(name), "-plugin") || !isFrontDoc(name) || !c.reads(name) {
			continue
		}
		raw, _ := t.ReadInto(name, nil, maxFrontDoc) // the scan reports what cannot be read
		content, _, _ := text.Decode(raw, nil)
		doc := &claim.Doc{Path: name, Text: content}
		counts, _ := c.find(doc)
		for _, count := range counts {
			near := func(collection *facts.Collection) bool { return count.Near(collection.Size()) }
			if !advertised[count.Noun] && slices.ContainsFunc(c.facts.Nouns[count.Noun].Collections(), near) {
				advertised[count.Noun] = claim.Read(content, count, c.facts.Names).Wording != claim.Subset && doc.CountHeuristic(count) == ""
			}
		}
	}
	return advertised
}

const maxFrontDoc = 1 << 20

// isTied tells a count of this repository's things from "7 languages" in a page
// about something else, which sooner or later agrees with languages/ by chance.
func (c *counter) isTied(doc *claim.Doc, cc *countClaim) bool {
	collection := cc.likeliest()
	if collection.Configured || claim.IsManifest(cc.doc) || cc.Wording == claim.Total && cc.Form != claim.Cell {
		return true
	}
	start, end := claim.SentenceAround(doc.Text, cc.Start, cc.End)
	sentence := doc.Text[start:end]
	switch {
	case collection.Glob != nil && bytes.Contains(sentence, []byte(path.Base(collection.Glob.Base)+"/")):
		return true
	case c.finder.NamesProject(sentence):
		return true
	case bytes.Contains(sentence, []byte("github.com/")):
		return false
	}
	return describesProject(cc.doc) && collection.IsInProjectOf(cc.doc) || c.advertised()[cc.Noun] ||
		strings.Contains(strings.ToLower(path.Base(cc.doc)), cc.noun.Name)
}

// level is what the wording and the numbers alone support.
func (c *countClaim) level() finding.Level {
	collection := c.likeliest()
	near := c.Near(collection.Size())
	whole := len(c.Modifiers) == 0 && !collection.Holds(c.doc)
	total := c.Wording == claim.Total && whole
	switch {
	case c.Wording == claim.Subset:
		return finding.Note
	case collection.Configured && (total && (near || c.Form == claim.Phrase || describesProject(c.doc)) ||
		whole && near && c.Wording >= claim.Definite && c.Value >= smallCount):
		return finding.Error
	case !c.tied, (collection.Holds(c.doc) || isPrompt(c.doc)) && !isFrontDoc(c.doc) && (!total || c.Form != claim.Phrase):
		return finding.Note
	case total && (near || describesProject(c.doc) && (c.Form == claim.Phrase || c.Form == claim.Badge || c.Value >= smallCount)):
		return finding.Warning
	case near && (c.Value >= smallCount || whole && c.Wording >= claim.Definite && describesProject(c.doc)):
		return finding.Warning
	}
	return finding.Note
}

// canBeProved reports whether agreeing with a collection in the past would
// show that the claim is about it.
func (c *countClaim) canBeProved() bool {
	switch {
	case c.Wording == claim.Subset, c.isSample, c.Value == 0 || c.Value == 1 && c.Form != claim.Phrase: // every collection starts so
		return false
	case !c.tied:
		return c.Value >= smallCount
	case c.Value >= smallCount || c.Wording == claim.Total:
		return true
	default:
		return describesProject(c.doc) || c.Wording >= claim.Definite && len(c.Modifiers) == 0 && !c.candidates[0].Holds(c.doc)
	}
}

// isNoAccident reports whether a claim that agreed with a collection when it
// was written must have been about it. wasTotal tells how it was worded then.
func (c *countClaim) isNoAccident(collection *facts.Collection, wasTotal bool) bool {
	return c.tied || wasTotal || c.Value >= largeCount || collection.IsMarked() && len(c.Modifiers) == 0
}
