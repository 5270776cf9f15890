package dupes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/clones"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/skim"
	"github.com/preflight/preflight/internal/syntax"
	"github.com/preflight/preflight/internal/workspace"
)

// Options are the choices of a sweep.
type Options struct {
	Scope     *Scope
	Checklist *Checklist // nil for the built-in patterns
	// MaxFindings caps each pattern, and MaxFiles the scope; 0 lifts either.
	MaxFindings, MaxFiles int
	Alike, NoHistory      bool
}

type sweep struct {
	Options
	workspace *workspace.Workspace
	report    *Report
	sources   []*source
	wide      map[string]bool // whether each file is UTF-16
}

var testWords = lazy.Regexp(`(?i)\b(tests?|fixtures?|testdata)\b|_test\b`)

// Sweep looks for duplicates, and keeps those whose verifiers hold.
func Sweep(ctx context.Context, w *workspace.Workspace, options Options) (*Report, error) {
	s := &sweep{Options: options, workspace: w, report: newReport(), wide: map[string]bool{}}
	paths, err := s.files()
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		s.report.noticef("no source file is in scope, so nothing was swept")
	}
	if s.sources, err = readAll(ctx, w, s.report, paths, func(src *source) error { return s.examine(ctx, src) }); err != nil {
		return nil, err
	}
	drifted, alike, err := s.clonePairs()
	if err != nil {
		return nil, err
	}
	if s.Checklist == nil {
		s.addBuiltIn(drifted, alike)
	} else {
		s.addChecklist(drifted, alike)
	}
	return s.report, Verify(ctx, w, s.report, options.MaxFindings)
}

// examine matches the checklist's signatures, and lists the functions.
func (s *sweep) examine(ctx context.Context, src *source) (err error) {
	if s.Checklist != nil {
		src.hits = make([][][2]int, len(s.Checklist.items))
		for i, it := range s.Checklist.items {
			for _, signature := range it.signatures {
				if signature.matcher.Reads(src.path) {
					found, findErr := signature.matcher.Find(src.text)
					src.hits[i], err = append(src.hits[i], found...), errors.Join(err, findErr)
				}
			}
		}
	}
	if language := syntax.OfFile(src.path); err == nil && language.HasOutlines() && clones.IsCandidate(src.path, src.text) {
		var skimmed bool
		if src.outline, skimmed = skim.Outline(language, src.text); !skimmed {
			src.outline, err = syntax.OutlineOf(ctx, language, src.text, false)
		}
		// A checklist of regexes needs no parser; only its gaps do.
		if s.Checklist != nil && errors.Is(err, syntax.ErrNoParser) {
			return nil
		}
	}
	return err
}

// clonePairs returns the copies that git shows to have drifted, and the other similar pairs.
func (s *sweep) clonePairs() (drifted, alike []clones.Pair, err error) {
	var files []clones.File
	for _, src := range s.sources {
		file := clones.File{Path: src.path, Text: src.text}
		for _, d := range src.outline.Definitions {
			file.Functions = append(file.Functions, clones.Function{Name: d.Name, Start: d.Start, End: d.End, Line: d.Line})
		}
		if len(file.Functions) > 0 {
			files = append(files, file)
		}
	}
	if alike = clones.Alike(files); !s.hasHistory() || len(alike) == 0 {
		return nil, alike, nil
	}
	timeline, err := s.workspace.Timeline()
	if err != nil {
		return nil, nil, err
	}
	if drifted, err = clones.Drifted(timeline, files, alike); err != nil {
		return nil, nil, err
	}
	known := map[[2]place]bool{}
	for _, p := range drifted {
		a, b := functionOf(p.A), functionOf(p.B)
		known[[2]place{a, b}], known[[2]place{b, a}] = true, true
	}
	return drifted, slices.DeleteFunc(slices.Clone(alike), func(p clones.Pair) bool { return known[[2]place{functionOf(p.A), functionOf(p.B)}] }), nil
}

func functionOf(site clones.Site) place { return place{site.Path, site.Function.Line} }

func (s *sweep) hasHistory() bool {
	return !s.NoHistory && s.workspace.History() == finding.FullHistory
}

// The built-in patterns.
const (
	driftedID = "drifted-copies"
	alikeID   = "alike-functions"
)

func (s *sweep) addBuiltIn(drifted, alike []clones.Pair) {
	if s.hasHistory() {
		s.report.Patterns = append(s.report.Patterns, &Pattern{ID: driftedID, Title: "One copy got an edit that its twin lacks", Findings: s.cloneFindings(drifted)})
	} else if !s.NoHistory {
		s.report.noticef("without the whole git history, drift cannot be shown, so similar pairs are listed; fetch it with `git fetch --unshallow`")
	}
	if s.Alike || !s.hasHistory() {
		s.report.Patterns = append(s.report.Patterns, &Pattern{ID: alikeID, Title: "Functions that are nearly the same", Findings: s.cloneFindings(alike)})
	}
}

func (s *sweep) cloneFindings(pairs []clones.Pair) []*Finding {
	findings := []*Finding{}
	for _, p := range pairs {
		f := s.newFinding(quote{place{p.A.Path, p.A.Line}, p.A.Text}, quote{place{p.B.Path, p.B.Line}, p.B.Text})
		a, b := plain.MarkdownCode(p.A.Function.Name), plain.MarkdownCode(p.B.Function.Name)
		if a == b {
			b = "its twin in " + plain.MarkdownCode(p.B.Path)
		}
		if p.Edit == nil {
			f.Hypothesis = fmt.Sprintf("%s and %s are %.0f%% the same, so a fix to one will leave the same bug in the other", a, b, 100*p.Similarity)
		} else {
			lacks := "lacks that change"
			if len(p.Edit.Removed) > 0 {
				lacks = "still has the code that it replaced"
			}
			f.Hypothesis = fmt.Sprintf("%.7s (%s) changed %s, but %s %s, so the two now behave differently for the same input",
				p.Edit.Commit, plain.MarkdownCode(fmt.Sprintf("%.100s", p.Edit.Subject)), a, b, lacks)
		}
		findings = append(findings, f)
	}
	return findings
}

// strongSimilarity is where a pair with no drift is worth a place among the gaps.
const strongSimilarity = 0.9

func (s *sweep) addChecklist(drifted, alike []clones.Pair) {
	covered := map[place]bool{}
	for i, it := range s.Checklist.items {
		p := &Pattern{ID: it.id, Title: it.title, NeedsReviewer: len(it.signatures) == 0, Findings: []*Finding{}}
		hits := s.hitsOf(i)
		for _, h := range hits {
			covered[h.function] = true
		}
		for _, pair := range pairHits(hits) {
			f := s.newFinding(pair[0].quote, pair[1].quote)
			if f.Hypothesis = strings.TrimSpace(it.drift); isVague(f.Hypothesis) {
				f.Hypothesis = strings.TrimLeft(f.Hypothesis+"; both places hold their own copy of this logic, so a fix to one will leave the same bug in the other", "; ")
			}
			p.Findings = append(p.Findings, f)
		}
		if len(hits) == 1 {
			s.report.noticef("pattern %s matches only %s, so there is no pair", it.id, hits[0].place)
		}
		s.report.Patterns = append(s.report.Patterns, p)
	}
	if !s.Alike {
		alike = slices.DeleteFunc(alike, func(p clones.Pair) bool { return p.Similarity < strongSimilarity })
	}
	s.report.Gaps = s.cloneFindings(slices.DeleteFunc(slices.Concat(drifted, alike), func(p clones.Pair) bool {
		return covered[functionOf(p.A)] && covered[functionOf(p.B)]
	}))
}
