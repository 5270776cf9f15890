package driftsweep

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/contracts"
	"github.com/preflight/preflight/internal/snapfile"
	"github.com/preflight/preflight/snapshot"
)

// runContractSweep prints the fixed JSON, after a fault too.
func runContractSweep(cmd *cobra.Command, base, head, corpusRoot string) error {
	var report *contracts.Report
	root, err := filepath.Abs(cmp.Or(corpusRoot, os.Getenv("CLAUDE_PROJECT_DIR"), "."))
	if err != nil {
		err = fmt.Errorf("cannot find the current directory (%w); give an absolute --corpus-root", err)
	} else {
		report, err = sweepContracts(cmd, base, head, root)
	}
	if cmd.Context().Err() != nil {
		return cmd.Context().Err()
	}
	if err != nil {
		return errors.Join(err, cli.PrintJSON(cmd, contracts.Failed(root, err)))
	}
	for _, notice := range report.Notices {
		cli.Notice(cmd, notice)
	}
	if err := cli.PrintJSON(cmd, report); err != nil {
		return err
	}
	if len(report.Suspects) > 0 {
		return cli.ErrFindings
	}
	return nil
}

func sweepContracts(cmd *cobra.Command, basePath, headPath, root string) (*contracts.Report, error) {
	base, head, err := readSnapshots(cmd, basePath, headPath)
	if err != nil {
		return nil, err
	}
	return contracts.Sweep(cmd.Context(), root, base, head)
}

// readSnapshots reads the files of --base and --head, and prints their notices.
func readSnapshots(cmd *cobra.Command, basePath, headPath string) (base, head *snapshot.Snapshot, err error) {
	if basePath == "-" && headPath == "-" {
		return nil, nil, errors.New("only one of --base and --head can be stdin; give the other as a file")
	}
	if base, err = readSnapshot(cmd, basePath); err != nil {
		return nil, nil, err
	}
	head, err = readSnapshot(cmd, headPath)
	return base, head, err
}

func readSnapshot(cmd *cobra.Command, path string) (*snapshot.Snapshot, error) {
	var s *snapshot.Snapshot
	var notices []string
	// A terminal or a pipe can block the read, and Ctrl-C must end the run even so.
	done := make(chan error, 1)
	go func() {
		var err error
		s, notices, err = snapfile.Read(path, cmd.InOrStdin())
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	case err := <-done:
		for _, notice := range notices {
			cli.Notice(cmd, notice)
		}
		return s, err
	}
}
