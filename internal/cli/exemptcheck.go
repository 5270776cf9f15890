package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/workspace"
)

func (e *exemptCommands) checkCommand(tool string) *cobra.Command {
	var rev string
	cmd := &cobra.Command{
		Use:     "check --base REV",
		Short:   "Exit 1 if there are more exemptions and ignore comments than at a commit",
		Example: fmt.Sprintf("  %s exempt check --base origin/main", tool),
		Args:    NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if rev == "" {
				return errors.New("give --base, the commit to compare with, such as origin/main")
			}
			return e.flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error { return e.check(ctx, cmd, w, rev) })
		},
	}
	cmd.Flags().StringVar(&rev, "base", "", "compare with commit `REV`")
	return cmd
}

func (e *exemptCommands) check(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace, rev string) error {
	base, err := w.Base(ctx, rev)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	now, err := e.accepted(ctx, w)
	if err != nil {
		return err
	}
	then, err := e.accepted(ctx, base)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	if len(now) <= len(then) {
		return PrintLines(cmd, fmt.Sprintf("exemptions did not grow: %d at %s, %d now", len(then), rev, len(now)))
	}
	old := map[string]int{}
	for _, item := range then {
		old[item]++
	}
	lines := []string{fmt.Sprintf("exemptions grew from %d at %s to %d; fix the lines, or remove as many as you add", len(then), rev, len(now))}
	for _, item := range now {
		if old[item]--; old[item] < 0 {
			lines = append(lines, "  new: "+item)
		}
	}
	if err := PrintLines(cmd, lines...); err != nil {
		return err
	}
	return ErrFindings
}

// accepted describes each entry and each ignore comment of a tree.
func (e *exemptCommands) accepted(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	list, err := w.OwnExemptions()
	if err != nil {
		return nil, err
	}
	options := e.flags.How
	options.AllComments, options.NoHistory = true, true
	outcome, err := e.suite.Run(ctx, w, options)
	if err != nil {
		return nil, err
	}
	// Comments missed at the base could only make the check stricter.
	if !w.IsBase {
		err = unreadError(outcome)
	}
	return check.Accepted(list, outcome.Comments), err
}
