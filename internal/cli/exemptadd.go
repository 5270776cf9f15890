package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/workspace"
)

// otherTool says, by tool, where the findings that it cannot see are accepted.
var otherTool = map[string]string{
	"preflight":  "For a DS finding, use `driftsweep exempt add`; for a duplicate, `preflight dupes exempt`",
	"driftsweep": "For a PF finding, use `preflight exempt add`",
}

type exemptAdd struct {
	*exemptCommands
	tool  string
	terms ExemptionTerms
	all   bool
}

func (e *exemptCommands) addCommand(tool string) *cobra.Command {
	a := &exemptAdd{exemptCommands: e, tool: tool}
	cmd := &cobra.Command{
		Use:   "add PATH:LINE... --reason TEXT",
		Short: "Accept the findings on a line, or all of today's",
		Example: fmt.Sprintf("  %s exempt add README.md:12 --reason \"describes another project\"\n"+
			"  %[1]s exempt add --all --reason \"found when we adopted %[1]s\"", tool),
		RunE: func(cmd *cobra.Command, places []string) error {
			if err := a.terms.checkReason(); err != nil {
				return err
			}
			if a.all == (len(places) > 0) {
				return errors.New("give PATH:LINE as a finding shows it, or --all, but not both")
			}
			return e.flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error { return a.run(ctx, cmd, w, places) })
		},
	}
	a.terms.Add(cmd.Flags())
	cmd.Flags().BoolVar(&a.all, "all", false, "accept every error and warning; when these expire they come back as warnings")
	return cmd
}

func (a *exemptAdd) run(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace, places []string) error {
	options := a.flags.How
	options.NewExemptions = true
	request, err := a.suite.Prepare(ctx, w, options)
	if err != nil {
		return err
	}
	model, err := a.terms.Entry(request.Now)
	if err != nil {
		return err
	}
	// A named line may be renewed, so its present entry must not hide it.
	listed := request.Exemptions
	if !a.all {
		request.Exemptions = &exempt.List{}
	}
	outcome, err := check.Run(ctx, request)
	if err != nil {
		return err
	}
	if err := Conclude(cmd, outcome); err != nil {
		return err
	}
	findings, err := a.choose(w, outcome, places)
	if err != nil {
		return err
	}
	added := &exempt.List{}
	for _, f := range findings {
		model.Path, model.PatternID, model.LineHash, model.Bulk = f.Path, f.Rule, f.LineHash, a.all
		// --all is for adoption. It must not quietly renew what a person once judged.
		if old, found := listed.Find(f.Path, f.Rule, f.LineHash); !a.all || !found || old.Bulk {
			added.Add(model)
		} else {
			Notice(cmd, fmt.Sprintf("the exemption for %s at %s:%d has expired, and --all does not renew it; name that line to do so", f.Rule, f.Path, f.Line))
		}
	}
	entries := added.Entries()
	if len(entries) == 0 {
		return PrintLines(cmd, "nothing to accept: there is no new error or warning")
	}
	if err := w.UpdateExemptions(func(list *exempt.List) bool { list.Add(entries...); return true }); err != nil {
		return err
	}
	return PrintLines(cmd, fmt.Sprintf("wrote %s to %s, until %s", plain.Plural(len(entries), "exemption"), w.ExemptionsName(), model.Expires))
}

func (a *exemptAdd) choose(w *workspace.Workspace, outcome *check.Outcome, places []string) ([]finding.Finding, error) {
	if a.all {
		// A note needs accepting only where notes fail the run.
		return slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool {
			return f.Level == finding.Note && w.Config.FailOn != finding.Note.String()
		}), nil
	}
	var chosen []finding.Finding
	for _, place := range places {
		path, line, err := ParsePlace(w, place)
		if err != nil {
			return nil, err
		}
		before := len(chosen)
		for _, f := range outcome.Findings {
			if f.Path == path && f.Line == line {
				chosen = append(chosen, f)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("%s:%d has no finding to accept; give the path and line that a finding shows. %s", path, line, otherTool[a.tool])
		}
	}
	return chosen, nil
}

// ParsePlace reads PATH:LINE, or PATH:LINE:COLUMN as a report prints it.
func ParsePlace(w *workspace.Workspace, place string) (path string, line int, err error) {
	path = strings.TrimSuffix(place, ":")
	for range 2 {
		colon := strings.LastIndexByte(path, ':')
		n, err := strconv.Atoi(path[colon+1:])
		if colon < 0 || err != nil || n < 1 {
			break
		}
		path, line = path[:colon], n
	}
	if line == 0 {
		return "", 0, fmt.Errorf("%q is not a place; write PATH:LINE, as in README.md:12", place)
	}
	path, err = w.Locate(path)
	return path, line, err
}
