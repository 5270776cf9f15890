package preflight

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/fix"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/workspace"
)

func (s *scanCommand) checkFixFlags() error {
	switch {
	case s.diff && s.report.Format != "text":
		return errors.New("--diff prints a patch, so it takes no --format; drop one of them")
	case s.fix && !s.diff && (s.Where.Staged || s.Where.Ref != ""):
		return errors.New("--fix edits the working tree, which --staged and --ref do not read; drop that flag, or use --diff")
	case (s.fix || s.diff) && s.listFiles:
		return errors.New("--files checks nothing, so there is nothing to fix; drop one of the flags")
	}
	return nil
}

// applyFixes edits the files, and says on stderr what it did.
func applyFixes(cmd *cobra.Command, w *workspace.Workspace, outcome *check.Outcome) error {
	edits, left, err := fix.Plan(w, outcome.Findings)
	if err != nil {
		return err
	}
	fixed := 0
	for _, edit := range edits {
		if err := errors.Join(cmd.Context().Err(), edit.Apply(w)); err != nil {
			return err
		}
		for _, f := range edit.Fixed {
			cli.Notice(cmd, plain.Terminal(fmt.Sprintf("fixed %s:%d: %s is now %s", f.Path, f.Line, f.Claimed, f.Fix.Text)))
		}
		fixed += len(edit.Fixed)
	}
	for _, notice := range left {
		cli.Notice(cmd, notice)
	}
	cli.Notice(cmd, fmt.Sprintf("fixed %s in %s", plain.Plural(fixed, "finding"), plain.Plural(len(edits), "file")))
	return nil
}

func (s *scanCommand) printPatch(cmd *cobra.Command, w *workspace.Workspace, outcome *check.Outcome) error {
	edits, left, err := fix.Plan(w, outcome.Findings)
	if err != nil {
		return err
	}
	prefix, fixed := "", 0
	if w.Repo != nil {
		prefix = w.Repo.Prefix()
	}
	var patch []byte
	for _, edit := range edits {
		patch, fixed = append(patch, edit.Patch(prefix)...), fixed+len(edit.Fixed)
	}
	// A terminal is read, not applied, and must not obey what a doc holds.
	if cli.IsTerminal() {
		err = cli.PrintLines(cmd, strings.Split(strings.TrimSuffix(string(patch), "\n"), "\n")...)
	} else {
		err = cli.Print(cmd, func(out io.Writer) error { _, err := out.Write(patch); return err })
	}
	if err != nil {
		return err
	}
	if rest := outcome.Count(finding.Error) + outcome.Count(finding.Warning) - fixed; rest > 0 {
		left = append(left, fmt.Sprintf("the patch leaves %s with no certain fix; run without --diff to see them", plain.Plural(rest, "finding")))
	}
	outcome.Notices = append(outcome.Notices, left...)
	return s.report.Conclude(cmd, w.Config, outcome)
}
