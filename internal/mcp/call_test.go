package mcp

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDriftSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s := &Server{Root: t.TempDir(), Executable: filepath.Join(t.TempDir(), "preflight")}
	drift, _ := findTool("drift")
	if got := s.call(t.Context(), drift, nil); !got.IsError || !strings.Contains(got.Content[0].Text, "driftsweep is neither beside preflight nor on PATH") {
		t.Errorf("got %+v", got)
	}
}
