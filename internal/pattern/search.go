package pattern

import (
	"context"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/workspace"
)

// Search runs one spec over a workspace, as grep would: every match is a
// finding, whatever exemptions and comments say.
func Search(ctx context.Context, w *workspace.Workspace, spec Spec, options check.Options) (*check.Outcome, error) {
	m, err := Compile(ctx, spec)
	if err != nil {
		return nil, err
	}
	options.NoHistory, options.NoComments = true, true
	detector := m.Detector(finding.Rule{ID: "match"}, finding.Note, func(string) bool { return true })
	return check.Run(ctx, check.Request{Workspace: w, Detectors: []check.Detector{detector}, Exemptions: &exempt.List{}, Options: options})
}
