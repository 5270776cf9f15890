package driftsweep

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/schema"
	"github.com/preflight/preflight/internal/snapfile"
	"github.com/preflight/preflight/internal/workspace"
)

type snapshotFlags struct {
	cli.ScanFlags
	sources schema.Flags
	output  filled
}

func snapshotCommand() *cobra.Command {
	f := &snapshotFlags{output: "-"}
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Print the tables, columns and modules, as JSON",
		Long: "snapshot prints the tables, columns and modules that the repository defines. It needs no database.\n\n" +
			"The sources are those of the flags, else [drift] in .preflight.toml, else\n" +
			".claude/foundry-project.json, else the migrations or the dump that it finds.",
		Example: `  driftsweep snapshot
  driftsweep snapshot --ref main -o base.json.zst
  driftsweep snapshot --schema sql:db/migrations --modules src/modules`,
		Args: cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.In(cmd, nil, func(_ context.Context, w *workspace.Workspace) error { return f.run(cmd, w) })
		},
	}
	f.AddRoot(cmd.Flags())
	f.AddTree(cmd.Flags())
	addSourceFlags(cmd.Flags(), &f.sources)
	cmd.Flags().VarP(&f.output, "output", "o", "write to `FILE`, compressed if it ends in .gz or .zst; - is stdout")
	return cmd
}

func (f *snapshotFlags) run(cmd *cobra.Command, w *workspace.Workspace) error {
	sources, err := schema.Choose(w, f.sources)
	if err != nil {
		return err
	}
	state, err := schema.Build(w.Tree, sources)
	if err != nil {
		return err
	}
	if sources == (schema.Sources{}) {
		cli.Notice(cmd, "no schema was named or found, so the snapshot is unconfigured and no sweep will use it; name one with --schema KIND:PATH")
	}
	for _, notice := range state.Notices {
		cli.Notice(cmd, notice)
	}
	if f.output != "-" {
		return snapfile.Write(string(f.output), state.Snapshot)
	}
	return cli.Print(cmd, func(out io.Writer) error {
		_, err := out.Write(state.Snapshot.Marshal())
		return err
	})
}
