package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

func factsCommand() *cobra.Command {
	flags, format := &cli.ScanFlags{}, ""
	cmd := &cobra.Command{
		Use:     "facts",
		Short:   "List each fact, its value and its source",
		Example: "  preflight facts\n  preflight facts --ref v1.0.0 --format json",
		Args:    cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cli.CheckFormat(format, "text", "json"); err != nil {
				return err
			}
			return flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
				list, err := suite.ListFacts(ctx, w)
				if err != nil {
					return err
				}
				if format == "json" {
					return cli.PrintJSON(cmd, map[string][]facts.Fact{"facts": list})
				}
				return cli.PrintLines(cmd, factTable(list)...)
			})
		},
	}
	flags.AddRoot(cmd.Flags())
	flags.AddTree(cmd.Flags())
	cmd.Flags().StringVar(&format, "format", "text", "output `FORMAT`: text or json")
	return cmd
}

func factTable(list []facts.Fact) []string {
	if len(list) == 0 {
		return []string{"no facts found; describe a [[collection]] or a [[version]] in " + config.FileName}
	}
	var rows [][]string
	for _, fact := range list {
		origin := "discovered"
		if fact.Configured {
			origin = "configured"
		}
		rows = append(rows, []string{fact.Kind, fact.Name, fact.Value, origin, fact.Source})
	}
	return cli.Columns(rows)
}

func initCommand() *cobra.Command {
	flags := &cli.ScanFlags{}
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write the discovered facts to " + config.FileName,
		Example: "  preflight init",
		Args:    cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return flags.In(cmd, nil, func(ctx context.Context, w *workspace.Workspace) error {
				err := writeConfig(ctx, w)
				if errors.Is(err, fs.ErrExist) {
					return fmt.Errorf("%s exists, and is never overwritten; edit it, or move it away and run this again", config.FileName)
				}
				if err != nil {
					return err
				}
				return cli.PrintLines(cmd, "wrote "+config.FileName+"; read it, and delete the facts that no doc speaks of")
			})
		},
	}
	flags.AddRoot(cmd.Flags())
	return cmd
}

func writeConfig(ctx context.Context, w *workspace.Workspace) error {
	file, err := w.Writable(config.FileName)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(file); err == nil {
		return fs.ErrExist
	}
	set, err := suite.Facts(ctx, w)
	if err != nil {
		return err
	}
	return atomicfile.Create(file, []byte(set.Pin(w.Tree.Listed())))
}
