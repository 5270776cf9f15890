package preflight

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/report"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

func briefCommand() *cobra.Command {
	flags := &cli.ScanFlags{How: check.Options{Notes: true}}
	cmd := &cobra.Command{
		Use:   "brief [PATH...]",
		Short: "Print every candidate as Markdown, for an agent to verify or dismiss",
		Long: "brief prints every candidate, notes too, with its quote and its fact.\n" +
			"It exits 0 whatever it finds, and 2 if it could not check.",
		Example: "  preflight brief > suspects.md",
		RunE: func(cmd *cobra.Command, paths []string) error {
			return flags.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
				outcome, err := scan(ctx, w, flags.How)
				if err != nil {
					return err
				}
				facts, err := suite.FactLines(ctx, w)
				if err != nil {
					return err
				}
				if err := cli.Print(cmd, func(out io.Writer) error { return report.WriteBrief(out, &outcome.Result, facts) }); err != nil {
					return err
				}
				return cli.Conclude(cmd, outcome)
			})
		},
	}
	addScanFlags(cmd, flags)
	return cmd
}
