package preflight

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/mcp"
	"github.com/preflight/preflight/internal/tree"
)

func newMCPCommand() *cobra.Command {
	flags := &cli.ScanFlags{}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the checks to an agent, over MCP on stdin and stdout",
		Long: "mcp serves the scans, the briefs and the merges as tools, until stdin is closed.\n" +
			"No tool starts an agent or the audit command.",
		Example: "  claude mcp add preflight -- preflight mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := findRoot(cmd.Context(), flags.Where.Root)
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("cannot find this program's file, which each tool runs: %w", err)
			}
			server := &mcp.Server{Root: root, Executable: self, Version: cli.Version()}
			return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	flags.AddRoot(cmd.Flags())
	return cmd
}

// findRoot reads no config, so that a broken one fails a call and not the server.
func findRoot(ctx context.Context, explicit string) (string, error) {
	root, repo, err := tree.FindRoot(ctx, ".", explicit)
	if repo != nil {
		repo.Close()
	}
	return root, err
}
