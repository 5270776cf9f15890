package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

// quotedRubric is the rubric's tag for a finding that is backed by a quote.
const quotedRubric = "5.2"

func writeSARIFLite(w io.Writer, r *finding.Result, opts Options) error {
	help := map[string]string{}
	for _, rule := range r.Rules {
		help[rule.ID] = strings.Join(strings.Fields(rule.Help), " ")
	}
	separator := ""
	for f := range shown(r, opts) {
		fmt.Fprintf(w, `%s### Finding: %s
- tool: %s
- ruleId: %s
- level: %s
- location: %s
- fingerprint: %s
- rubric: %s

Quote: %s
Impact: %s
Recommendation: %s
`, separator, plain.MarkdownText(f.Message),
			fieldValue(opts.tool()), fieldValue(f.Rule), f.Level, fieldValue(place(f)), fieldValue(f.Fingerprint()), quotedRubric,
			plain.MarkdownCode(f.Text), plain.MarkdownText(withEvidence(f)),
			plain.MarkdownText(cmp.Or(help[f.Rule], "Correct the line, or exempt it with a reason.")))
		separator = "\n"
	}
	// An empty reply would look like a reviewer that failed.
	if separator == "" {
		fmt.Fprintf(w, "No findings. Files read: %d.\n", r.Files)
	}
	return nil
}

// fieldValue prefers code to backslashes, so that a program can read the value
// back by dropping the backticks.
func fieldValue(value string) string {
	if plain.MarkdownText(value) == value {
		return value
	}
	return plain.MarkdownCode(value)
}
