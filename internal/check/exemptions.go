package check

import (
	"fmt"
	"slices"
	"sync"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
)

// noticeDays is how long before an exemption expires that stderr says so.
const noticeDays = 14

type exemptionKey struct{ path, rule, lineHash string }

// keyOf takes the entry's own spelling, which for an odd name is not the file's.
func keyOf(e exempt.Entry) exemptionKey { return exemptionKey{e.Path, e.Rule(), e.LineHash} }

// accept returns what suppresses a candidate, if anything, and the highest
// level that it may have if nothing does.
func (o *Outcome) accept(r Request, c *Candidate) (by string, ceiling finding.Level) {
	entry, listed := r.Exemptions.Find(c.Path, c.Rule, c.LineHash)
	switch {
	case listed && !entry.Expired(r.Now):
		return "exemption", finding.Error
	case c.comment != nil && c.comment.Reason != "":
		return "comment", finding.Error
	case listed && entry.Bulk:
		// These all expire on one day, which should not fail everyone's build.
		return "", finding.Warning
	}
	return "", finding.Error
}

func (o *Outcome) markUsed(r Request, c *Candidate) {
	if entry, listed := r.Exemptions.Find(c.Path, c.Rule, c.LineHash); listed && !o.Uses(entry) {
		o.used[keyOf(entry)] = c.Line
	}
	if c.comment != nil {
		c.comment.Used = true
	}
}

// lapses explains why a finding is reported though someone tried to accept it.
func lapses(r Request, c *Candidate) []string {
	var reasons []string
	if entry, listed := r.Exemptions.Find(c.Path, c.Rule, c.LineHash); listed {
		reasons = append(reasons, "its exemption expired on "+entry.Expires)
	}
	if c.comment != nil {
		reasons = append(reasons, "its preflight-ignore comment needs a reason, after a colon")
	}
	return reasons
}

// Uses reports whether an entry matched a candidate of this run.
func (o *Outcome) Uses(e exempt.Entry) bool { return o.used[keyOf(e)] > 0 }

// Unused returns a test for the entries that can go: their rule ran on their
// file and did not need them, or the file is gone.
func (o *Outcome) Unused(w *workspace.Workspace) func(exempt.Entry) bool {
	// Some findings show only with proof, so a run that was denied its history cannot tell.
	sawAll := o.History == finding.FullHistory || w.History() == finding.NoHistory
	respelled := sync.OnceValue(func() map[string]string { return respelledFiles(w.Tree.Files()) })
	return func(e exempt.Entry) bool {
		file := e.Path
		if w.Tree.Kind(file) == tree.Missing {
			file = respelled()[e.Path]
		}
		return !o.Uses(e) && (file == "" || sawAll && o.ran(e.Rule(), file))
	}
}

// respelledFiles returns, by the list's spelling, the names that a list cannot
// hold as they are, such as one with a backslash.
func respelledFiles(files []string) map[string]string {
	respelled := map[string]string{}
	for _, file := range files {
		var list exempt.List
		list.Add(exempt.Entry{Path: file})
		if listed := list.Entries()[0].Path; listed != file {
			respelled[listed] = file
		}
	}
	return respelled
}

// ran reports whether a rule was run on a file.
func (o *Outcome) ran(id, file string) bool {
	_, scanned := slices.BinarySearch(o.Scanned, file)
	isRule := func(rule finding.Rule) bool { return rule.ID == id }
	return scanned && slices.ContainsFunc(o.Rules, isRule) && slices.ContainsFunc(o.detectors, func(d Detector) bool {
		return slices.ContainsFunc(d.Rules, isRule) && d.Reads(file)
	})
}

func (o *Outcome) expiryNotices(r Request) []string {
	var notices []string
	bulk, soon := map[string]int{}, r.Now.AddDate(0, 0, noticeDays+1)
	for _, e := range r.Exemptions.Entries() {
		switch {
		case !o.Uses(e) || e.Expired(r.Now) || !e.Expired(soon):
		case e.Bulk:
			bulk[e.Expires]++
		default:
			notices = append(notices, fmt.Sprintf("the exemption for %s at %s:%d expires on %s; fix the line, or renew it with `exempt add`",
				e.Rule(), e.Path, o.used[keyOf(e)], e.Expires))
		}
	}
	for date, n := range bulk {
		notices = append(notices, fmt.Sprintf("%s from `exempt add --all` will expire on %s, and come back as warnings; see `exempt list`",
			plain.Plural(n, "exemption"), date))
	}
	slices.Sort(notices)
	return notices
}

// Accepted describes each entry and each ignore comment that has its reason.
func Accepted(list *exempt.List, comments []*Comment) []string {
	var items []string
	for _, e := range list.Entries() {
		items = append(items, fmt.Sprintf("%s in %s: %s", e.Rule(), e.Path, e.Reason))
	}
	for _, c := range comments {
		if c.Reason != "" {
			items = append(items, fmt.Sprintf("comment in %s: %s", c.Path, c.Reason))
		}
	}
	return items
}
