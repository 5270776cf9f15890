// Package stale holds the rules for counts and versions: it sets each claim
// beside the facts that it may speak of, and asks history for proof.
package stale

import (
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/tree"
)

const (
	countLevels = " It is an error if git shows that the count was true when written, or if it gives the total of a " +
		"configured collection; a warning if it is near the real size or plainly worded as the total; else a note."
	countHelp = "Correct the number, or drop it from the sentence. If it counts something else, run `preflight exempt add PATH:LINE --reason TEXT`."
)

var (
	skillCount = finding.Rule{
		ID: "PF-01", Title: "Stated number of skills differs from the repository",
		Description: "A doc gives a number of skills, and the repository holds another." + countLevels, Help: countHelp,
	}
	ruleCount = finding.Rule{
		ID: "PF-02", Title: "Stated number of rules differs from the repository",
		Description: "A doc gives a number of rules, and the repository holds another." + countLevels, Help: countHelp,
	}
	otherCount = finding.Rule{
		ID: "PF-03", Title: "Stated count differs from its collection",
		Description: "A doc gives the size of a collection, such as agents or plugins, and the repository holds another number." + countLevels,
		Help:        countHelp,
	}
	currentVersion = finding.Rule{
		ID: "PF-04", Title: "Version said to be current is not",
		Description: "A doc, badge or install line gives a version as the current one, and no manifest, version file or " +
			"newest release tag agrees. It is an error if git shows that it was right when written, or if it speaks of a " +
			"configured version; a warning if it is plainly about this project; else a note.",
		Help: "Correct the version, or drop it from the sentence. If it is another project's, run `preflight exempt add PATH:LINE --reason TEXT`.",
	}
)

// Rules lists the rules of this package.
var Rules = []finding.Rule{skillCount, ruleCount, otherCount, currentVersion, listLength}

// reader finds claims where they count: in prose, in what the config includes,
// and in the descriptions of manifests.
type reader struct {
	facts    *facts.Set
	finder   *claim.Finder
	included *glob.Set
}

// Detector returns the detector of PF-01 to PF-04. included names the files that
// are read beside prose.
func Detector(t *tree.Tree, set *facts.Set, included *glob.Set, hasHistory bool) check.Detector {
	wanted := claim.Wanted{Versions: true, Names: set.Names, Bare: hasHistory}
	for _, noun := range set.Nouns {
		wanted.Nouns = append(wanted.Nouns, noun.Spellings)
	}
	r := reader{set, claim.NewFinder(wanted), included}
	counts, versions := newCounter(r, t), newVersioner(r)
	return check.Detector{Rules: []finding.Rule{skillCount, ruleCount, otherCount, currentVersion}, Reads: r.reads, Scan: func(f *check.File) {
		foundCounts, foundVersions := r.find(&f.Doc)
		counts.judge(f, foundCounts)
		if f.Runs(currentVersion.ID) {
			versions.judge(f, foundVersions)
		}
	}}
}

func (r reader) reads(name string) bool {
	return claim.IsProse(name) || claim.IsManifest(name) || r.included.Match(name)
}

func (r reader) find(doc *claim.Doc) ([]claim.Count, []claim.Version) {
	counts, versions := r.finder.Find(doc.Text)
	if len(counts)+len(versions) == 0 || !claim.IsManifest(doc.Path) || r.included.Match(doc.Path) {
		return counts, versions
	}
	descriptions := claim.Descriptions(doc.Text)
	return slices.DeleteFunc(counts, func(c claim.Count) bool { return !descriptions.Contain(c.Start) }),
		slices.DeleteFunc(versions, func(v claim.Version) bool { return !descriptions.Contain(v.Start) })
}

// heuristic returns h, unless the run has turned heuristics off.
func heuristic(f *check.File, h claim.Heuristic) claim.Heuristic {
	if !f.Heuristics {
		return ""
	}
	return h
}

var frontDocs = english.WordList("readme claude agents gemini contributing index overview architecture")

func isFrontDoc(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return frontDocs.Has([]byte(stem)) || claim.IsManifest(name)
}

// describesProject reports whether a doc is one in which a project sums itself up.
func describesProject(name string) bool { return isFrontDoc(name) || !strings.Contains(name, "/") }

// isPrompt reports whether a doc is a skill, an agent or a command, which speaks
// of the projects that it will be used on.
func isPrompt(name string) bool {
	name = "/" + name
	return !isFrontDoc(name) && (strings.Contains(name, "/skills/") || strings.Contains(name, "/agents/") || strings.Contains(name, "/commands/"))
}
