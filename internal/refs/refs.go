// Package refs holds the rules for references that lead nowhere: links, paths,
// commands and code names.
package refs

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/spell"
	"github.com/preflight/preflight/internal/tree"
)

const orExempt = " If it is meant, run `preflight exempt add PATH:LINE --reason TEXT`."

var (
	deadPath = finding.Rule{
		ID: "PF-05", Title: "Link or path leads nowhere",
		Description: "A relative link, its #heading, or a path in backticks does not exist, or a path:line points at other text " +
			"than it did. A missing link target is an error, and a site route a warning. A path is a warning if git shows that " +
			"it existed while the doc named it; else a note.",
		Help: "Point it at the new place, or remove it; `preflight --fix` follows a move." + orExempt,
	}
	deadCommand = finding.Rule{
		ID: "PF-06", Title: "Command is not defined",
		Description: "A doc says to run a make, just, npm, pnpm, yarn or bun target that nothing in the repository defines. " +
			"It is an error in a README, a contributing guide or an agent file; else a note.",
		Help: "Name a target that exists, or define this one." + orExempt,
	}
	deadName = finding.Rule{
		ID: "PF-07", Title: "Code name is gone from the source",
		Description: "A name in backticks was in the source when the doc gave it, and is there no more. It is always a note, " +
			"since many such names are someone else's, and it is looked for only when notes are shown.",
		Help: "Use the new name, or remove the passage." + orExempt,
	}
)

// Rules lists the rules of this package.
var Rules = []finding.Rule{deadPath, deadCommand, deadName}

// The heuristics of these rules. Their names are part of the output.
const (
	exampleFile    claim.Heuristic = "example-file"
	exampleWording claim.Heuristic = "example"
	saidToBeGone   claim.Heuristic = "said-to-be-gone"
)

type checker struct {
	tree           *tree.Tree
	names          map[string]bool // the project's own
	index          func() *index
	anchors        *anchorCache
	declaredRoutes func() map[string]bool
	targets        func() *targets
	source         *source
	former         *formerSource
}

// Detector returns the detector of PF-05, PF-06 and PF-07. included names the
// files that are read beside prose.
func Detector(ctx context.Context, t *tree.Tree, names map[string]bool, included *glob.Set) check.Detector {
	c := &checker{tree: t, names: names, anchors: &anchorCache{tree: t}, source: newSource(ctx, t)}
	c.former = &formerSource{source: c.source, names: map[string]bool{}}
	c.index = sync.OnceValue(func() *index { return newIndex(t) })
	c.declaredRoutes = sync.OnceValue(func() map[string]bool { return declaredRoutes(t) })
	c.targets = sync.OnceValue(func() *targets { return readTargets(t) })
	reads := func(name string) bool { return claim.IsProse(name) || included.Match(name) }
	return check.Detector{Rules: Rules, Reads: reads, Scan: c.scan}
}

// A page is a doc as it is being checked.
type page struct {
	*checker
	*check.File
	dir string
	// isExample marks a doc that is a sample, a template or someone else's.
	isExample      bool
	isRecord       bool
	hasFrontMatter bool
	// These remember, by their text, the references that are fine wherever they stand.
	fineLinks, finePaths map[string]bool
	// shown holds the names that the doc itself defines, once they are asked for.
	shown map[string]bool
	// cloned remembers whether the doc clones the project, by the project's name.
	cloned map[string]bool
	// suggestions counts the misspellings that were looked into.
	suggestions int
}

var (
	exampleDirectories = english.Set(`testdata fixtures __fixtures__ fixture __snapshots__ snapshots templates template
		third_party third-party thirdparty 3rdparty deps external extern scaffold boilerplate skeleton`)
	testDirectories = english.Set("test tests __tests__ spec e2e")
	markdown        = english.Set(".md .markdown .mdx .mdc")
)

func isExample(name string) bool {
	segments := strings.Split(strings.ToLower(name), "/")
	base := segments[len(segments)-1]
	for i, dir := range segments[:len(segments)-1] {
		// What lies deep in a test directory is input; its own README is a doc.
		if exampleDirectories[dir] || testDirectories[dir] && (i+2 < len(segments) || !isGuide(base)) {
			return true
		}
	}
	return strings.Contains(base, "template") && !strings.Contains(base, "templates") || strings.Contains(base, ".tmpl.") || strings.Contains(base, ".example.")
}

func (c *checker) scan(f *check.File) {
	p := &page{checker: c, File: f, dir: path.Dir(f.Path), isExample: isExample(f.Path), isRecord: f.IsRecord()}
	p.fineLinks, p.finePaths = map[string]bool{}, map[string]bool{}
	p.hasFrontMatter = markup.FrontMatterEnd(f.Text) > 0
	isMarkdown := markdown[strings.ToLower(path.Ext(f.Path))]
	links, commands, names := f.Runs(deadPath.ID), f.Runs(deadCommand.ID), f.Runs(deadName.ID) && f.Notes
	f.Outline().Inlines(f.Text, func(in markup.Inline) {
		switch {
		case in.Kind != markup.CodeSpan:
			if links && isMarkdown {
				p.checkLink(in)
			}
		case p.isRecord && f.Heuristics: // full of paths and names that were, or were to be
		case commands && p.checkCommands(in.Start, in.End, nil):
		case links && p.checkPath(in.Start, in.End):
		case names:
			p.checkName(in.Start, in.End)
		}
	})
	if commands && (!p.isRecord || !f.Heuristics) {
		p.checkFences()
	}
}

var (
	exampleWords = english.Set(`example examples eg your yours sample hypothetical imagine suppose placeholder`)
	goneWords    = english.Set(`removed deleted deprecated renamed old former formerly legacy replaced replaces superseded
		obsolete retired moved dropped longer migrated instead planned future todo proposed`)
)

// heuristic says why a reference at Text[start:end] need not exist, or "".
func (p *page) heuristic(start, end int) claim.Heuristic {
	if p.isExample {
		return exampleFile
	}
	if h := p.PastHeuristic(start, end); h != "" && !h.IsWeak() {
		return h
	}
	words := p.wordsAround(start, end)
	switch {
	case english.AnyIn(words, goneWords):
		return saidToBeGone
	case english.AnyIn(words, exampleWords):
		return exampleWording
	}
	return ""
}

var sayExample = strings.NewReplacer("e.g", "eg", "E.g", "eg", "such as", "eg")

// wordsAround returns the words of a sentence that are not in code or a target.
func (p *page) wordsAround(start, end int) []string {
	from, to := claim.SentenceAround(p.Text, start, end)
	sentence := sayExample.Replace(string(p.Text[from:start]) + string(p.Text[end:to]))
	var prose strings.Builder
	for i, part := range strings.Split(sentence, "`") {
		if i%2 == 0 {
			prose.WriteString(part + " ")
		}
	}
	return english.Words(prose.String())
}

// add proposes a candidate, with the heuristic that suppresses it if any may.
func (p *page) add(start, end int, c *check.Candidate, h claim.Heuristic) {
	if p.Heuristics {
		c.Heuristic = h
	}
	p.Add(start, end, c)
}

// maxSuggestions bounds the findings of one doc that get a hint, since each is
// compared with every choice.
const maxSuggestions = 100

// nearest returns as evidence the choice that a word may be a slip for, after a mark.
func (p *page) nearest(mark, word string, choices iter.Seq[string]) []string {
	if p.suggestions++; p.suggestions <= maxSuggestions {
		if near, ok := spell.Suggest(word, slices.Collect(choices)); ok {
			return []string{"the nearest is " + mark + near}
		}
	}
	return nil
}
