package check

import (
	"fmt"
	"slices"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

// noticeDays is how long before an exemption expires that stderr says so.
const noticeDays = 14

type exemptionKey struct{ path, rule, lineHash string }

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
	if _, listed := r.Exemptions.Find(c.Path, c.Rule, c.LineHash); listed {
		o.used[exemptionKey{c.Path, c.Rule, c.LineHash}] = true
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
func (o *Outcome) Uses(e exempt.Entry) bool {
	return o.used[exemptionKey{e.Path, e.Rule(), e.LineHash}]
}

// Covers reports whether the run was in a position to use an entry.
func (o *Outcome) Covers(e exempt.Entry) bool {
	_, scanned := slices.BinarySearch(o.Scanned, e.Path)
	return scanned && slices.ContainsFunc(o.Rules, func(rule finding.Rule) bool { return rule.ID == e.Rule() })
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
			notices = append(notices, fmt.Sprintf("the exemption for %s in %s expires on %s; fix the line, or renew it with `exempt add`",
				e.Rule(), e.Path, e.Expires))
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
