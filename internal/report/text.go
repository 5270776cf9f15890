package report

import (
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

const indent = "    "

// ANSI styles.
const (
	bold       = "\x1b[1m"
	faint      = "\x1b[2m"
	boldRed    = "\x1b[1;31m"
	boldYellow = "\x1b[1;33m"
	boldCyan   = "\x1b[1;36m"
	reset      = "\x1b[0m"
)

var levelStyles = map[finding.Level]string{finding.Error: boldRed, finding.Warning: boldYellow, finding.Note: boldCyan}

// A mark styles line[start:end].
type mark struct {
	start, end int
	style      string
}

func writeText(w io.Writer, r *finding.Result, opts Options) error {
	writeLine := func(prefix, line string, marks ...mark) {
		if line == "" {
			return
		}
		if !opts.Colour {
			marks = nil
		}
		fmt.Fprint(w, prefix)
		writeMarked(w, line, marks)
	}
	for f := range shown(r, opts) {
		where := fmt.Sprintf("%s:%d:%d: ", f.Path, f.Line, f.Column)
		level, style, why := f.Level.String(), levelStyles[f.Level], evidence(f)
		writeLine("", where+level+" "+f.Rule+" "+f.Message,
			mark{0, len(where) - 1, bold}, mark{len(where), len(where) + len(level), style})
		writeLine(indent, f.Text, mark{f.MarkStart, f.MarkEnd, style})
		writeLine(indent, why, mark{0, len(why), faint})
	}
	writeLine("", summary(r, opts))
	return nil
}

// writeMarked escapes the line whole, and only then puts the styles in.
func writeMarked(w io.Writer, line string, marks []mark) {
	safe, written := plain.Terminal(line), 0
	for _, m := range marks {
		if m.start >= m.end || !isBoundary(line, m.start) || !isBoundary(line, m.end) {
			continue
		}
		start, end := len(plain.Terminal(line[:m.start])), len(plain.Terminal(line[:m.end]))
		fmt.Fprint(w, safe[written:start]+m.style+safe[start:end]+reset)
		written = end
	}
	fmt.Fprintln(w, safe[written:])
}

func isBoundary(s string, i int) bool {
	return i == 0 || i == len(s) || 0 < i && i < len(s) && utf8.RuneStart(s[i])
}

func summary(r *finding.Result, opts Options) string {
	notes, hint := r.Count(finding.Note), ""
	if notes > 0 && !opts.ShowNotes {
		hint = " (show with --all)"
	}
	return fmt.Sprintf("%s, %s, %s%s, %d suppressed, %d skipped, %s",
		plain.Plural(r.Count(finding.Error), "error"), plain.Plural(r.Count(finding.Warning), "warning"),
		plain.Plural(notes, "note"), hint, len(r.Suppressed), len(r.Skipped), plain.Plural(r.Files, "file"))
}
