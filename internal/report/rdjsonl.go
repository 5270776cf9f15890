package report

import (
	"io"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

// An rdPosition's column counts bytes of UTF-8.
type rdPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type rdRange struct {
	Start rdPosition `json:"start"`
	End   rdPosition `json:"end"`
}

type rdSuggestion struct {
	Range rdRange `json:"range"`
	Text  string  `json:"text"`
}

type rdDiagnostic struct {
	Message  string `json:"message"`
	Location struct {
		Path  string  `json:"path"`
		Range rdRange `json:"range"`
	} `json:"location"`
	Severity string `json:"severity"`
	Source   struct {
		Name string `json:"name"`
	} `json:"source"`
	Code struct {
		Value string `json:"value"`
	} `json:"code"`
	Suggestions []rdSuggestion `json:"suggestions,omitempty"`
}

var rdSeverities = map[finding.Level]string{finding.Error: "ERROR", finding.Warning: "WARNING", finding.Note: "INFO"}

func writeRDJSONL(w io.Writer, r *finding.Result, opts Options) error {
	encoder := plain.NewJSONEncoder(w)
	for f := range shown(r, opts) {
		line, _, _ := region(f)
		start := max(f.ByteColumn, 1)
		end := max(f.EndByteColumn, start)
		between := func(from, to int) rdRange { return rdRange{rdPosition{line, from}, rdPosition{line, to}} }
		// reviewdog posts the message as Markdown.
		d := rdDiagnostic{Message: plain.MarkdownText(withEvidence(f)), Severity: rdSeverities[f.Level]}
		d.Location.Path, d.Location.Range, d.Source.Name, d.Code.Value = f.Path, between(start, end), opts.tool(), f.Rule
		// Only inside the claim is a fix sure to be on its line.
		if fix := f.Fix; fix != nil && f.Offset <= fix.Start && fix.End <= f.Offset+end-start {
			d.Suggestions = []rdSuggestion{{between(start+fix.Start-f.Offset, start+fix.End-f.Offset), fix.Text}}
		}
		if err := encoder.Encode(d); err != nil {
			return err
		}
	}
	return nil
}
