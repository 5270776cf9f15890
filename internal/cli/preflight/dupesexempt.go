package preflight

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/clock"
	"github.com/preflight/preflight/internal/dupes"
	"github.com/preflight/preflight/internal/workspace"
)

func dupesExemptCommand(flags *cli.ScanFlags) *cobra.Command {
	var terms cli.ExemptionTerms
	cmd := &cobra.Command{
		Use:     "exempt PATH:LINE --reason TEXT",
		Short:   "Leave alone the pairs that cite a line, since they are meant to differ",
		Example: `  preflight dupes exempt store/sqlite.go:88 --reason "SQLite has no row locks"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one PATH:LINE, as a finding's file_a or file_b shows it")
			}
			now, err := clock.Now()
			if err != nil {
				return err
			}
			entry, err := terms.Entry(now)
			if err != nil {
				return err
			}
			return flags.In(cmd, nil, func(_ context.Context, w *workspace.Workspace) error {
				path, line, err := cli.ParsePlace(w, args[0])
				if err != nil {
					return err
				}
				entry.Path, entry.PatternID = path, dupes.ExemptionID
				if entry.LineHash, err = dupes.LineHash(w, path, line); err != nil {
					return err
				}
				if err := w.UpdateExemptions(func(list *exempt.List) bool { list.Add(entry); return true }); err != nil {
					return err
				}
				return cli.PrintLines(cmd, fmt.Sprintf("wrote 1 exemption to %s, until %s", w.ExemptionsName(), entry.Expires))
			})
		},
	}
	terms.Add(cmd.Flags())
	return cmd
}
