package report

import (
	"io"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[finding.Level]string{finding.Error: "major", finding.Warning: "minor", finding.Note: "info"}

func writeGitLab(w io.Writer, r *finding.Result, opts Options) error {
	issues := []gitlabIssue{}
	for f := range shown(r, opts) {
		issue := gitlabIssue{Description: withEvidence(f), CheckName: f.Rule, Fingerprint: stableID(f), Severity: gitlabSeverities[f.Level]}
		if f.Fix != nil {
			issue.Description += "; write " + f.Fix.Text
		}
		issue.Location.Path = f.Path
		issue.Location.Lines.Begin, _, _ = region(f)
		issues = append(issues, issue)
	}
	return plain.NewJSONEncoder(w).Encode(issues)
}
