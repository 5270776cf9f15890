package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/report"
	"github.com/preflight/preflight/internal/workspace"
)

// ReportFlags choose how findings are shown, and which of them fail the run.
type ReportFlags struct {
	Format string
	FailOn string
	All    bool
}

// Add adds the flags to a command.
func (f *ReportFlags) Add(flags *pflag.FlagSet) {
	flags.StringVar(&f.Format, "format", "text", "output `FORMAT`: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.FailOn, "fail-on", "", "exit 1 on findings of `LEVEL` or above: error, warning, note or never (default error)")
	flags.BoolVar(&f.All, "all", false, "show notes too")
}

// Check refuses bad values before any work is done.
func (f *ReportFlags) Check() error {
	if !slices.Contains([]string{"", "error", "warning", "note", "never"}, f.FailOn) {
		return fmt.Errorf("--fail-on: %q is not a level; use error, warning, note or never", f.FailOn)
	}
	return report.Check(f.Format)
}

// ShowsNotes reports whether notes are listed, and not only counted.
func (f *ReportFlags) ShowsNotes(c *config.Config) bool {
	return f.All || f.Format == "json" || cmp.Or(f.FailOn, c.FailOn) == "note"
}

// Print writes a run's report, and returns what decides its exit code.
func (f *ReportFlags) Print(cmd *cobra.Command, c *config.Config, o *check.Outcome) error {
	options := report.Options{
		Tool: cmd.Root().Name(), Version: Version(), Colour: wantsColour(),
		ShowNotes: f.ShowsNotes(c), Incomplete: len(o.TooLarge) > 0,
	}
	if caveat := report.Caveat(f.Format, &o.Result, options); caveat != "" {
		Notice(cmd, caveat)
	}
	if err := Print(cmd, func(w io.Writer) error { return report.Write(w, f.Format, &o.Result, options) }); err != nil {
		return err
	}
	return f.Conclude(cmd, c, o)
}

// Conclude prints a run's notices, and returns what decides its exit code.
func (f *ReportFlags) Conclude(cmd *cobra.Command, c *config.Config, o *check.Outcome) error {
	if err := Conclude(cmd, o); err != nil {
		return err
	}
	threshold, err := finding.ParseLevel(cmp.Or(f.FailOn, c.FailOn, "error"))
	if err != nil { // "never"
		threshold = finding.Error + 1
	}
	if slices.ContainsFunc(o.Findings, func(f finding.Finding) bool { return f.Level >= threshold }) {
		return ErrFindings
	}
	return nil
}

// Conclude prints a run's notices, and returns an error if it left files unread.
func Conclude(cmd *cobra.Command, o *check.Outcome) error {
	for _, notice := range o.Notices {
		Notice(cmd, notice)
	}
	return unreadError(o)
}

func unreadError(o *check.Outcome) error {
	var unread []error
	for _, path := range o.TooLarge {
		unread = append(unread, fmt.Errorf("%s is over --max-file-size and was not read; raise the limit, or leave the file out with --exclude", path))
	}
	return errors.Join(unread...)
}

// PrintFiles prints the files that a run would scan.
func PrintFiles(ctx context.Context, cmd *cobra.Command, suite check.Suite, w *workspace.Workspace, options check.Options) error {
	request, err := suite.Prepare(ctx, w, options)
	if err != nil {
		return err
	}
	// --since leaves no file out, but its ref must exist all the same.
	if options.Since != "" {
		if _, err := w.Base(ctx, options.Since); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	files, err := check.Files(request)
	if err != nil {
		return err
	}
	return PrintLines(cmd, files...)
}
