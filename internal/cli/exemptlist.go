package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/clock"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/workspace"
)

// A listedExemption is a row of `exempt list`.
type listedExemption struct {
	State    string `json:"state"` // active, expired, unused or unchecked
	Kind     string `json:"kind"`  // exemption or comment
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty"`
	Rule     string `json:"rule,omitempty"`
	LineHash string `json:"line_hash,omitempty"`
	Expires  string `json:"expires,omitempty"`
	Reason   string `json:"reason"`
}

func (l listedExemption) cells() []string {
	if l.Kind == "comment" {
		return []string{l.State, l.Path + ":" + strconv.Itoa(l.Line), "comment", "", l.Reason}
	}
	until := ""
	if l.Expires != "" {
		until = "until " + l.Expires
	}
	return []string{l.State, l.Path, l.Rule, until, l.Reason}
}

func (e *exemptCommands) listCommand(tool string) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show each exemption and ignore comment as active, expired or unused",
		Example: fmt.Sprintf("  %s exempt list --format json", tool),
		Args:    NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := CheckFormat(format, "text", "json"); err != nil {
				return err
			}
			return e.flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
				listed, err := e.list(ctx, cmd, w)
				if err != nil {
					return err
				}
				if format == "json" {
					return PrintJSON(cmd, map[string][]listedExemption{"exemptions": listed})
				}
				var rows [][]string
				for _, l := range listed {
					rows = append(rows, l.cells())
				}
				return PrintLines(cmd, append(Columns(rows), plain.Plural(len(rows), "exemption"))...)
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "output `FORMAT`: text or json")
	return cmd
}

func (e *exemptCommands) list(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace) ([]listedExemption, error) {
	outcome, err := e.scan(ctx, cmd, w)
	if err != nil {
		return nil, err
	}
	list, listErr := w.Exemptions(false)
	now, clockErr := clock.Now()
	if err := errors.Join(listErr, clockErr); err != nil {
		return nil, err
	}
	listed, unused := []listedExemption{}, outcome.Unused(w)
	for _, entry := range list.Entries() {
		state := "unchecked"
		switch {
		case unused(entry):
			state = "unused"
		case entry.Expired(now):
			state = "expired"
		case outcome.Uses(entry):
			state = "active"
		}
		listed = append(listed, listedExemption{state, "exemption", entry.Path, 0, entry.Rule(), entry.LineHash, entry.Expires, entry.Reason})
	}
	for _, c := range outcome.Comments {
		row := listedExemption{State: "unused", Kind: "comment", Path: c.Path, Line: c.Line, Reason: c.Reason}
		if c.Used && c.Reason != "" {
			row.State = "active"
		}
		listed = append(listed, row)
	}
	return listed, nil
}

func (e *exemptCommands) pruneCommand(tool string) *cobra.Command {
	return &cobra.Command{
		Use:     "prune",
		Short:   "Remove the exemptions that no finding needs",
		Example: fmt.Sprintf("  %s exempt prune", tool),
		Args:    NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return e.flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error { return e.prune(ctx, cmd, w) })
		},
	}
}

func (e *exemptCommands) prune(ctx context.Context, cmd *cobra.Command, w *workspace.Workspace) error {
	switch {
	case !w.Tree.IsWorking():
		return errors.New("prune changes the list on disk, so it must judge the files on disk; drop --staged or --ref")
	case w.History() == finding.ShallowHistory:
		return errors.New("a shallow clone cannot show every finding, so an entry could look unused and not be; run `git fetch --unshallow` first")
	case e.flags.How.NoHistory:
		return errors.New("some findings show only with history, so an entry could look unused and not be; drop --no-history")
	}
	judged, err := w.Exemptions(false)
	if err != nil {
		return err
	}
	outcome, err := e.scan(ctx, cmd, w)
	if err != nil {
		return err
	}
	var removed []exempt.Entry
	unused := outcome.Unused(w)
	if len(judged.Entries()) > 0 {
		err = w.UpdateExemptions(func(list *exempt.List) bool {
			removed = list.Remove(func(entry exempt.Entry) bool {
				// An entry that another process added during the scan has not been judged.
				_, seen := judged.Find(entry.Path, entry.Rule(), entry.LineHash)
				return seen && unused(entry)
			})
			return len(removed) > 0
		})
	}
	if err != nil {
		return err
	}
	var lines []string
	for _, entry := range removed {
		lines = append(lines, fmt.Sprintf("removed %s in %s: %s", entry.Rule(), entry.Path, entry.Reason))
	}
	return PrintLines(cmd, append(lines, "pruned "+plain.Plural(len(removed), "unused exemption"))...)
}
