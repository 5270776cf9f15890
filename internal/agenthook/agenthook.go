// Package agenthook reads the event that a coding agent gives its hooks, and
// words what the agent is told.
package agenthook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/report"
)

// maxShown keeps a message that may follow every edit short.
const maxShown = 20

// An Event is the part of Claude Code's hook input that matters here.
type Event struct {
	Name string `json:"hook_event_name"`
	Dir  string `json:"cwd"`
	// Continued is set when a stop hook has sent the agent back to work already.
	Continued bool `json:"stop_hook_active"`
}

// Parse refuses other events, where exit 2 would stop the edit that mends a
// claim, or throw away a person's prompt.
func Parse(data []byte) (Event, error) {
	var e Event
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &e); err != nil {
		return Event{}, fmt.Errorf("stdin is not a hook's event: %w; by hand, run `preflight --since HEAD`", err)
	}
	switch e.Name {
	case "PostToolUse", "Stop", "SubagentStop":
		return e, nil
	}
	return Event{}, fmt.Errorf("hook_event_name is %q; set this hook on PostToolUse, Stop or SubagentStop", e.Name)
}

// Feedback lists the findings of a level or above. It is empty if there are none.
func Feedback(findings []finding.Finding, level finding.Level) (string, error) {
	var stale []finding.Finding
	for _, f := range findings {
		if f.Level >= level {
			stale = append(stale, f)
		}
	}
	if len(stale) == 0 {
		return "", nil
	}
	var out strings.Builder
	out.WriteString("uncommitted edits made these claims stale:\n")
	shown := &finding.Result{Findings: stale[:min(len(stale), maxShown)]}
	if err := report.Write(&out, "text", shown, report.Options{ShowNotes: true}); err != nil {
		return "", err
	}
	if len(stale) > maxShown {
		fmt.Fprintf(&out, "and %d more; `preflight --since HEAD --all` lists them\n", len(stale)-maxShown)
	}
	out.WriteString("Correct each claim, or the edit. If a claim is right as it stands, tell the user why.\n")
	return out.String(), nil
}
