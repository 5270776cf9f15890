package report

import (
	"bytes"
	"fmt"
	"io"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

type jsonFinding struct {
	Rule        string   `json:"rule"`
	Level       string   `json:"level"`
	Path        string   `json:"path"`
	Line        int      `json:"line"`
	Column      int      `json:"column"`
	EndColumn   int      `json:"end_column"`
	Message     string   `json:"message"`
	Text        string   `json:"text"`
	Claimed     string   `json:"claimed"`
	Actual      string   `json:"actual"`
	Identifier  string   `json:"identifier,omitempty"`
	Evidence    []string `json:"evidence"`
	Fix         *string  `json:"fix,omitempty"` // what --fix would write in place of the claim
	LineHash    string   `json:"line_hash"`
	Fingerprint string   `json:"fingerprint"`
}

type jsonSuppressed struct {
	Rule string `json:"rule"`
	Path string `json:"path"`
	Line int    `json:"line"`
	By   string `json:"by"`
}

type jsonSkipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func writeJSON(w io.Writer, r *finding.Result, _ Options) error {
	fmt.Fprint(w, "{\n  \"version\": 1,\n")
	if err := writeJSONList(w, "findings", r.Findings, newJSONFinding); err != nil {
		return err
	}
	if err := writeJSONList(w, "suppressed", r.Suppressed, newJSONSuppressed); err != nil {
		return err
	}
	if err := writeJSONList(w, "skipped", r.Skipped, newJSONSkipped); err != nil {
		return err
	}
	fmt.Fprintf(w, `  "history": %q,
  "counts": {"files": %d, "error": %d, "warning": %d, "note": %d, "suppressed": %d}
}
`, history(r), r.Files, r.Count(finding.Error), r.Count(finding.Warning), r.Count(finding.Note), len(r.Suppressed))
	return nil
}

// writeJSONList streams one item to a line, so that memory stays flat and the
// output suits grep and diff.
func writeJSONList[Item, Encoded any](w io.Writer, key string, items []Item, convert func(*Item) Encoded) error {
	var line bytes.Buffer
	encoder := plain.NewJSONEncoder(&line)
	fmt.Fprintf(w, "  %q: [", key)
	for i := range items {
		line.Reset()
		if i > 0 {
			line.WriteByte(',')
		}
		line.WriteString("\n    ")
		if err := encoder.Encode(convert(&items[i])); err != nil {
			return err
		}
		if _, err := w.Write(bytes.TrimSuffix(line.Bytes(), []byte("\n"))); err != nil {
			return err
		}
	}
	if len(items) > 0 {
		fmt.Fprint(w, "\n  ")
	}
	fmt.Fprint(w, "],\n")
	return nil
}

func newJSONFinding(f *finding.Finding) jsonFinding {
	evidence := f.Evidence
	if evidence == nil {
		evidence = []string{}
	}
	var fix *string
	if f.Fix != nil && f.Level > finding.Note {
		fix = &f.Fix.Text
	}
	return jsonFinding{
		Rule: f.Rule, Level: f.Level.String(),
		Path: f.Path, Line: f.Line, Column: f.Column, EndColumn: f.EndColumn,
		Message: f.Message, Text: f.Text, Claimed: f.Claimed, Actual: f.Actual, Identifier: f.Identifier, Evidence: evidence,
		Fix: fix, LineHash: f.LineHash, Fingerprint: f.Fingerprint(),
	}
}

func newJSONSuppressed(s *finding.Suppressed) jsonSuppressed {
	return jsonSuppressed{Rule: s.Rule, Path: s.Path, Line: s.Line, By: s.By}
}

func newJSONSkipped(s *finding.Skipped) jsonSkipped {
	return jsonSkipped{Path: s.Path, Reason: s.Reason}
}
