package check

import (
	"context"
	"fmt"

	"github.com/preflight/preflight/internal/clock"
	"github.com/preflight/preflight/internal/workspace"
)

// A Suite is the rules of one tool.
type Suite struct {
	// Known lists every rule id that may be named, the other tool's too, since
	// both read one config.
	Known     func(*workspace.Workspace) []string
	Detectors func(context.Context, *workspace.Workspace, Options) ([]Detector, error)
}

// Options are the choices of a run that are not about which files it reads.
type Options struct {
	Rules        []string // ID or ID=LEVEL
	Since        string
	NoHistory    bool
	NoHeuristics bool
	Workers      int
	MaxFileSize  int64
	// Notes is set when notes are shown, and not only counted.
	Notes bool
	// Explain names a line whose Remarks are wanted.
	Explain struct {
		Path string
		Line int
	}
	// NoComments lets no comment suppress anything.
	NoComments bool
	// AllComments also looks for ignore comments in files with no candidate.
	AllComments bool
	// NewExemptions lets a named exemption file be absent, as it is about to be written.
	NewExemptions bool
}

// Prepare reads all that a run needs besides the files.
func (s Suite) Prepare(ctx context.Context, w *workspace.Workspace, options Options) (r Request, err error) {
	r = Request{Workspace: w, Options: options}
	if r.Now, err = clock.Now(); err != nil {
		return r, err
	}
	if r.Selection, err = Select(s.Known(w), w.Config, options.Rules); err != nil {
		return r, err
	}
	if r.Exemptions, err = w.Exemptions(options.NewExemptions); err != nil {
		return r, err
	}
	r.Detectors, err = s.Detectors(ctx, w, options)
	return r, err
}

// Run checks a workspace, and with Options.Since leaves out what that commit had.
func (s Suite) Run(ctx context.Context, w *workspace.Workspace, options Options) (*Outcome, error) {
	request, err := s.Prepare(ctx, w, options)
	if err != nil {
		return nil, err
	}
	if options.Since == "" {
		return Run(ctx, request)
	}
	earlier, err := s.runAt(ctx, w, options)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	outcome, err := Run(ctx, request)
	if err == nil {
		outcome.without(earlier, options.Since)
	}
	return outcome, err
}

// runAt checks the commit that Options.Since names.
func (s Suite) runAt(ctx context.Context, w *workspace.Workspace, options Options) (*Outcome, error) {
	base, err := w.Base(ctx, options.Since)
	if err != nil {
		return nil, err
	}
	options.Since = ""
	return s.Run(ctx, base, options)
}
