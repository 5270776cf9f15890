package sweep

import (
	"context"
	"time"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/clock"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/workspace"
)

// A Session is one command's view of the repository, for any step of a sweep.
type Session struct {
	Window *Window
	// Suspects and Facts are the scanner's, for the steps that need them.
	Suspects []finding.Finding
	Facts    []string

	workspace   *workspace.Workspace
	files       *cite.Reader
	now         time.Time
	stamp       string
	isCommitted bool
	dismissals  []dismissal
	known       []prior
	notices     []string
}

// Open draws the window, and reads what people have dismissed.
func Open(ctx context.Context, w *workspace.Workspace) (*Session, error) {
	now, err := clock.Now()
	if err != nil {
		return nil, err
	}
	uncommitted, err := w.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{workspace: w, files: cite.NewReader(w), now: now, stamp: w.StampOf(uncommitted), isCommitted: len(uncommitted) == 0 || w.Repo == nil}
	if s.Window, err = openWindow(ctx, w, uncommitted, now); err != nil {
		return nil, err
	}
	s.notices = []string{"window: " + s.Window.Bounds}
	list, err := load[dismissalList](w, dismissalsFile)
	s.dismissals = list.Dismissals
	return s, err
}

// Stamp names the state of the files when the session was opened.
func (s *Session) Stamp() string { return s.stamp }

func (s *Session) today() string { return s.now.Format(time.DateOnly) }
