// Package report prints a result for people, programs, CI systems and agents.
package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/spell"
)

// Options are the settings that formats share.
type Options struct {
	Tool      string // "preflight" if empty
	Version   string
	Colour    bool
	ShowNotes bool // json shows them regardless
	// Incomplete marks a run that left files unread, and so could not check.
	Incomplete bool
}

func (o Options) tool() string { return cmp.Or(o.Tool, "preflight") }

func (o Options) shows(level finding.Level) bool { return o.ShowNotes || level > finding.Note }

type format struct {
	name string
	// write may ignore errors from w, a buffer that keeps the first for Flush.
	write func(w io.Writer, r *finding.Result, opts Options) error
	// caveat is nil if the format's consumer has no limits.
	caveat func(r *finding.Result, opts Options) string
}

var formats = []format{
	{name: "text", write: writeText},
	{name: "json", write: writeJSON},
	{name: "sarif", write: writeSARIF, caveat: sarifCaveat},
	{name: "sarif-lite", write: writeSARIFLite},
	{name: "github", write: writeGitHub, caveat: githubCaveat},
	{name: "gitlab", write: writeGitLab},
	{name: "rdjsonl", write: writeRDJSONL},
}

// Formats lists the names of the formats, the default first.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Check returns an error, with the way out, if there is no such format.
func Check(format string) error {
	_, err := lookUp(format)
	return err
}

// Write prints the result. No format caps its findings; see [Caveat].
func Write(w io.Writer, format string, r *finding.Result, opts Options) error {
	f, err := lookUp(format)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if err := f.write(out, r, opts); err != nil {
		return err
	}
	return out.Flush()
}

// Caveat returns a line for stderr if the report is more than its consumer
// will take or show, and otherwise "".
func Caveat(format string, r *finding.Result, opts Options) string {
	if f, err := lookUp(format); err == nil && f.caveat != nil {
		return f.caveat(r, opts)
	}
	return ""
}

func lookUp(name string) (format, error) {
	for _, f := range formats {
		if f.name == name {
			return f, nil
		}
	}
	known := strings.Join(Formats(), ", ")
	if meant, ok := spell.Suggest(name, Formats()); ok {
		return format{}, fmt.Errorf("unknown format %q; did you mean %q? The formats are %s", name, meant, known)
	}
	return format{}, fmt.Errorf("unknown format %q; use one of %s", name, known)
}

// shown yields the findings that opts lets through.
func shown(r *finding.Result, opts Options) iter.Seq[*finding.Finding] {
	return func(yield func(*finding.Finding) bool) {
		for i := range r.Findings {
			if f := &r.Findings[i]; opts.shows(f.Level) && !yield(f) {
				return
			}
		}
	}
}

func place(f *finding.Finding) string { return fmt.Sprintf("%s:%d", f.Path, f.Line) }

func evidence(f *finding.Finding) string { return strings.Join(f.Evidence, "; ") }

func withEvidence(f *finding.Finding) string {
	if why := evidence(f); why != "" {
		return f.Message + " (" + why + ")"
	}
	return f.Message
}

// stableID stays the same when a finding's line moves, and differs between equal lines.
func stableID(f *finding.Finding) string {
	id := f.Identity()
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%d", id.Path, id.Rule, id.LineHash, id.Occurrence))
	return hex.EncodeToString(sum[:16])
}

func history(r *finding.Result) finding.History { return cmp.Or(r.History, finding.NoHistory) }

// region gives a position that CI systems accept, even for a finding about a
// whole file or line.
func region(f *finding.Finding) (line, column, endColumn int) {
	column = max(f.Column, 1)
	return max(f.Line, 1), column, max(f.EndColumn, column)
}

// plainLines escapes each line that is not empty, and joins them.
func plainLines(lines ...string) string {
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, plain.Terminal(line))
		}
	}
	return strings.Join(kept, "\n")
}
