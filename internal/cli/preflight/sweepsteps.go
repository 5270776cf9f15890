package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/report"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/sweep"
)

// maxSuspects is more than a reply of 600 words can answer.
const maxSuspects = 100

// suspects scans, gives the session the result, and returns it as Markdown.
func (s *sweepCommand) suspects(ctx context.Context, step sweepStep) (string, error) {
	outcome, err := scan(ctx, step.workspace, s.How)
	if err != nil {
		return "", err
	}
	if step.Facts, err = suite.FactLines(ctx, step.workspace); err != nil {
		return "", err
	}
	step.Suspects = outcome.Findings
	shown := outcome.Result
	shown.Findings = slices.SortedStableFunc(slices.Values(shown.Findings), func(a, b finding.Finding) int { return cmp.Compare(b.Level, a.Level) })
	shown.Findings = shown.Findings[:min(len(shown.Findings), maxSuspects)]
	var list strings.Builder
	err = report.WriteBrief(&list, &shown, step.Facts)
	if left := len(outcome.Findings) - len(shown.Findings); left > 0 {
		notice := fmt.Sprintf("the briefs list the %d surest suspects, and leave out %d; `preflight brief` lists all", maxSuspects, left)
		fmt.Fprintf(&list, "- Cap: %s\n", notice)
		cli.Notice(step.cmd, notice)
	}
	return list.String(), errors.Join(err, cli.Conclude(step.cmd, outcome))
}

func (s *sweepCommand) briefCommand() *cobra.Command {
	var isDebate bool
	cmd := &cobra.Command{
		Use: "brief A|B|C", Short: "Print a reviewer's prompt",
		Example: "  preflight sweep brief A | my-agent > a.md",
		RunE: s.in(func(ctx context.Context, step sweepStep) error {
			tool, err := sweep.Reviewer(strings.Join(step.args, " "))
			if err != nil {
				return err
			}
			var brief string
			if isDebate {
				brief, err = step.debateBrief(tool)
			} else if brief, err = s.suspects(ctx, step); err == nil {
				brief, err = step.Brief(tool, brief)
			}
			if err != nil {
				return err
			}
			return cli.PrintText(step.cmd, brief)
		}),
	}
	cmd.Flags().BoolVar(&isDebate, "debate", false, "print its brief for the disputes of the last merge")
	return cmd
}

func (step sweepStep) debateBrief(tool string) (string, error) {
	merged, err := step.LastMerge()
	if err != nil {
		return "", err
	}
	if brief := merged.DebateBrief(tool); brief != "" {
		return brief, nil
	}
	return "", fmt.Errorf("the last merge has no debate for %s, so there is nothing to ask it", tool)
}

func (step sweepStep) baseline(ctx context.Context) error {
	return step.Baseline(ctx, func(line string) { cli.Notice(step.cmd, line) }, step.cmd.ErrOrStderr())
}

func (s *sweepCommand) baselineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "baseline", Short: "Run the configured audit command, and remember how it ended",
		Example: "  preflight sweep baseline", Args: cobra.NoArgs,
		RunE: s.in(func(ctx context.Context, step sweepStep) error { return step.baseline(ctx) }),
	}
}

// thenStatus makes a command that prints where the sweep stands after a step.
func (s *sweepCommand) thenStatus(do func(sweepStep) (*sweep.Status, error), exitOf func(*sweep.Status) error) func(*cobra.Command, []string) error {
	return s.in(func(_ context.Context, step sweepStep) error {
		status, err := do(step)
		switch {
		case err != nil:
		case s.format == "json":
			err = cli.PrintJSON(step.cmd, status)
		default:
			err = cli.PrintLines(step.cmd, status.Lines(true)...)
		}
		if err != nil || exitOf == nil || status.Sweep == 0 {
			return err
		}
		return exitOf(status)
	})
}

func (s *sweepCommand) decideCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "decide ID act|defer|dismiss", Short: "Record a person's choice for a finding",
		Example: "  preflight sweep decide 3f2a91c0 defer --reason 'tracked in the backlog'\n  preflight sweep decide README.md:12 dismiss --reason 'counts the old pack'",
		RunE: s.thenStatus(func(step sweepStep) (*sweep.Status, error) {
			if len(step.args) != 2 {
				return nil, errors.New("give a finding's id or PATH:LINE, then act, defer or dismiss; `preflight sweep status` lists the findings")
			}
			return step.Decide(step.args[0], step.args[1], reason)
		}, nil),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that says why; defer and dismiss need it")
	return cmd
}

func (s *sweepCommand) recordCommand() *cobra.Command {
	var pr, override string
	cmd := &cobra.Command{
		Use: "record", Short: "Write the last merge to the history, or bring its row up to date",
		Example: "  preflight sweep record --pr https://example.com/pull/7", Args: cobra.NoArgs,
		RunE: s.thenStatus(func(step sweepStep) (*sweep.Status, error) { return step.Record(pr, override) }, nil),
	}
	cmd.Flags().StringVar(&pr, "pr", "", "the `LINK` of the pull request with the fixes")
	cmd.Flags().StringVar(&override, "override", "", "a person's `REASON` to let dismissals and exemptions outgrow the fixes")
	return cmd
}

func (s *sweepCommand) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say where the sweep stands; exit 1 while it is not complete",
		Example: "  preflight sweep status --format json", Args: cobra.NoArgs,
		RunE: s.thenStatus(sweepStep.Status, unlessComplete),
	}
}
