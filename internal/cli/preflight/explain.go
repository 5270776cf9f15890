package preflight

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

func explainCommand() *cobra.Command {
	flags := &cli.ScanFlags{}
	cmd := &cobra.Command{
		Use:     "explain PATH:LINE | RULE",
		Short:   "Say why a line was or was not reported, or describe a rule",
		Example: "  preflight explain README.md:12\n  preflight explain PF-03",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				if lines, isRule := suite.ExplainRule(args[0]); isRule {
					return cli.PrintLines(cmd, lines...)
				}
			}
			if len(args) != 1 || !strings.Contains(args[0], ":") {
				return fmt.Errorf("give one PATH:LINE, or one of the rules %s", strings.Join(suite.RuleIDs(nil), ", "))
			}
			return flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
				path, line, err := cli.ParsePlace(w, args[0])
				if err != nil {
					return err
				}
				lines, err := suite.ExplainLine(ctx, w, flags.How, path, line)
				if err != nil {
					return err
				}
				return cli.PrintLines(cmd, lines...)
			})
		},
	}
	flags.AddRoot(cmd.Flags())
	flags.AddTree(cmd.Flags())
	flags.AddScan(cmd.Flags())
	flags.AddEvidence(cmd.Flags())
	return cmd
}
