package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
)

// ExplainRule describes the rule with an id, in lines.
func ExplainRule(id string) ([]string, bool) {
	rules := Rules()
	i := slices.IndexFunc(rules, func(rule finding.Rule) bool { return strings.EqualFold(rule.ID, id) })
	if i < 0 {
		return nil, false
	}
	return []string{rules[i].ID + ": " + rules[i].Title, "", rules[i].Description, "", rules[i].Help}, true
}

// ExplainLine says, in lines, why a line was or was not reported.
func ExplainLine(ctx context.Context, w *workspace.Workspace, options check.Options, path string, line int) ([]string, error) {
	place := fmt.Sprintf("%s:%d", path, line)
	switch kind := w.Tree.Kind(path); {
	case kind == tree.Dir:
		return nil, fmt.Errorf("%s is a directory; name a file and a line in it", path)
	case kind == tree.Symlink:
		return []string{place + " is not scanned: it is a symlink, and the file it leads to is scanned under its own name"}, nil
	case !slices.Contains(w.Tree.Files(), path):
		return []string{place + " is not scanned: git ignores it, or it lies in a submodule or a directory that is always left out"}, nil
	case !w.InScope(path):
		return []string{place + " is not scanned: --exclude or the config's exclude leaves it out"}, nil
	}
	options.Notes, options.Explain.Path, options.Explain.Line = true, path, line
	outcome, err := Claims.Run(ctx, w.Narrowed(path), options)
	switch {
	case err != nil:
		return nil, err
	case len(outcome.Skipped) > 0:
		return []string{place + " is not scanned: " + outcome.Skipped[0].Reason}, nil
	case len(outcome.Scanned) == 0:
		return []string{place + " is not scanned: it is not prose; `include` in .preflight.toml adds files"}, nil
	}
	quote, err := quoteLine(w.Tree, path, line)
	if err != nil {
		return nil, err
	}
	return append([]string{place, "    " + quote}, verdicts(outcome, line)...), nil
}

func quoteLine(t *tree.Tree, path string, line int) (string, error) {
	raw, err := t.ReadFile(path)
	if err != nil {
		return "", err
	}
	content, err := text.DecodeString(raw)
	lines := slices.Collect(strings.Lines(content))
	if err == nil && line > len(lines) {
		err = fmt.Errorf("%s ends at line %d; name a line that it has", path, len(lines))
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.200s", strings.TrimSpace(lines[line-1])), nil
}

var unproved = map[finding.History]string{
	finding.FullHistory:    "history does not show that it was ever true",
	finding.ShallowHistory: "the clone is shallow, so history could not be asked",
	finding.NoHistory:      "history was not asked",
}

func verdicts(outcome *check.Outcome, line int) []string {
	remarks := outcome.Remarks
	for _, f := range outcome.Findings {
		if f.Line != line {
			continue
		}
		parts := append([]string{fmt.Sprintf("reported as %s %s: %s", f.Level, f.Rule, f.Message)}, f.Evidence...)
		if f.Level < finding.Error && len(f.Evidence) == 0 && f.Actual != "" {
			parts = append(parts, "it is no error because "+unproved[outcome.History])
		}
		if f.Level == finding.Note {
			parts = append(parts, "notes are shown with --all")
		} else if f.Fix != nil {
			parts = append(parts, "--fix would write "+f.Fix.Text)
		}
		remarks = append(remarks, check.Remark{Column: f.Column, Text: strings.Join(parts, "; ")})
	}
	if len(remarks) == 0 {
		return []string{"not reported: no rule sees a claim on this line. A count needs a noun that `preflight facts` lists, " +
			"and a claim that wraps belongs to the line of its number."}
	}
	slices.SortStableFunc(remarks, func(a, b check.Remark) int { return a.Column - b.Column })
	lines := make([]string, len(remarks))
	for i, remark := range remarks {
		lines[i] = fmt.Sprintf("column %d: %s", remark.Column, remark.Text)
	}
	return slices.Compact(lines)
}
