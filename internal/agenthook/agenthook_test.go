package agenthook

import (
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/finding"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "null", `{"hook_event_name":"Stop","stop_hook_active":true}`, `{"hook_event_name":"PreToolUse"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := Parse(data)
		if known := e.Name == "PostToolUse" || strings.HasSuffix(e.Name, "Stop"); known != (err == nil) {
			t.Errorf("got %+v, %v", e, err)
		}
	})
}

func TestFeedbackCountsWhatItLeavesOut(t *testing.T) {
	warnings := slices.Repeat([]finding.Finding{{Level: finding.Warning}}, maxShown+3)
	if got, err := Feedback(warnings, finding.Error); got != "" || err != nil {
		t.Errorf("below the level: got %q, %v", got, err)
	}
	if got, err := Feedback(warnings, finding.Warning); !strings.Contains(got, "and 3 more;") || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
