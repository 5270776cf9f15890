package stale

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/plain"
)

var listLength = finding.Rule{
	ID: "PF-08", Title: "Lead-in miscounts its list",
	Description: `A sentence such as "the following three steps:" stands above a list of another length. It is a warning ` +
		`if it says "the following", or if git shows that the list once had that length; else a note.`,
	Help: "Correct the number, or drop it from the sentence. If it counts something else, run `preflight exempt add PATH:LINE --reason TEXT`.",
}

// Lists returns the detector of PF-08.
func Lists() check.Detector {
	t := &tracer{extract: trueLeadIns}
	return check.Detector{Rules: []finding.Rule{listLength}, Reads: claim.IsProse, Scan: func(f *check.File) { scanLists(f, t) }}
}

// trueLeadIns extracts, by their numbers, the lead-ins of an old revision that count their lists rightly.
func trueLeadIns(doc *claim.Doc) sayings {
	said := sayings{}
	for _, list := range doc.Lists() {
		if list.Items == list.Value {
			said.add(strconv.Itoa(list.Value), sentenceOf(doc.Text, list.Start, list.End))
		}
	}
	return said
}

func scanLists(f *check.File, t *tracer) {
	for _, list := range f.Lists() {
		if list.Items == list.Value {
			f.Explain(list.Start, "the list below has", plain.Plural(list.Items, "item"), "as it says")
			continue
		}
		c := &check.Candidate{Finding: finding.Finding{
			Rule: listLength.ID, Level: finding.Note, Claimed: strconv.Itoa(list.Value), Actual: strconv.Itoa(list.Items), Subject: list.NounText,
			Message: fmt.Sprintf("says %d %s, but the list below has %d", list.Value, list.NounText, list.Items),
		}}
		if list.Following {
			c.Level = finding.Warning
		}
		// A list is as wrong in a plan as anywhere, but no one goes back to mend it.
		if h := f.PastHeuristic(list.Start, list.End); h == claim.RecordFile || h == claim.RecordSection {
			c.Heuristic = heuristic(f, h)
		}
		if c.Heuristic == "" {
			c.Prove = listProver(t, f.Path, c.Claimed, string(f.Text[list.Start:list.End]), sentenceOf(f.Text, list.Start, list.End))
		}
		f.Add(list.Start, list.End, c)
	}
}

// listProver looks at the list as it was when its lead-in was written.
func listProver(t *tracer, doc, figure, phrase, sentence string) func(*check.Candidate, *history.Timeline) error {
	return func(c *check.Candidate, timeline *history.Timeline) error {
		for _, text := range []string{sentence, phrase} {
			written, ok, err := timeline.Introduced(doc, text)
			if err != nil {
				return err
			}
			if !ok {
				continue
			}
			trail := t.follow(timeline, doc, saying{}, nil)
			old, err := trail.sayingsOf(history.At(trail.revisions, written))
			if err != nil {
				return err
			}
			isAlike := func(other string) bool { return t.likeness(other, sentence) >= 0.6 }
			if then := old[figure]; then != nil && (then.set[sentence] || slices.ContainsFunc(then.first, isAlike)) {
				c.Level, c.Evidence = finding.Warning, []string{"true when written, in " + timeline.Abbreviate(written)}
				return nil
			}
		}
		return nil
	}
}
