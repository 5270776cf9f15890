package schema

import (
	"errors"
	"fmt"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/replay"
)

// A placeholder is text that the migration tool fills in: Flyway's and goose's
// ${name}, or an action of a Go template.
type placeholder struct {
	start, end int
	// standIns are what may take its place, the likeliest first.
	standIns []string
	// isGuess is false where the script itself gives the value.
	isGuess bool
}

const placeholderSyntax = `\$\{[\w.:-][^{}\n]*\}|\{\{(?s:.*?)\}\}`

var (
	anyPlaceholder = lazy.Regexp(placeholderSyntax)
	// With goose's ENVSUB ON, the braces may be left out.
	gooseVariable   = lazy.Regexp(placeholderSyntax + `|\B\$[A-Za-z_]\w*`)
	templateControl = lazy.Regexp(`^\{\{-?\s*(if\b|else\b|end\b|range\b|with\b|define\b|\$\w+\s*:?=|-?\}\})`)
	withDefault     = lazy.Regexp(`^\$\{\w+:-(.*)\}$`)
	notName         = lazy.Regexp(`\W+`)
)

func findPlaceholders(sql string) (found []placeholder) {
	syntax := anyPlaceholder
	if strings.Contains(sql, "ENVSUB") {
		syntax = gooseVariable
	} else if !strings.Contains(sql, "${") && !strings.Contains(sql, "{{") {
		return nil
	}
	masked := code(sql)
	for _, match := range syntax().FindAllStringIndex(masked, -1) {
		p := placeholder{start: match[0], end: match[1], isGuess: true}
		written := masked[p.start:p.end]
		name := "_" + strings.Trim(notName().ReplaceAllString(written, "_"), "_")
		lower := strings.ToLower(name)
		switch given := withDefault().FindStringSubmatch(sql[p.start:p.end]); {
		case given != nil:
			p.standIns, p.isGuess = []string{given[1]}, false
		case templateControl().MatchString(written):
			p.standIns = []string{""}
		case written == "${flyway:defaultSchema}":
			p.standIns, p.isGuess = []string{"public"}, false
		case strings.HasPrefix(strings.TrimPrefix(masked[p.end:], `"`), "."), strings.Contains(lower, "schema"), strings.Contains(lower, "namespace"):
			p.standIns = []string{"public", ""}
		case p.end < len(masked) && isNameByte(masked[p.end]), p.start > 0 && isNameByte(masked[p.start-1]):
			p.standIns = []string{""} // a prefix or a suffix of a name
		default:
			p.standIns = []string{name, "1", "''", ""}
		}
		found = append(found, p)
	}
	return found
}

// fill returns the script with a stand-in for each placeholder, and where each starts.
func fill(sql string, placeholders []placeholder) (filled string, starts []int) {
	var out strings.Builder
	done := 0
	for _, p := range placeholders {
		out.WriteString(sql[done:p.start])
		starts = append(starts, out.Len())
		out.WriteString(p.standIns[0])
		out.WriteString(strings.Repeat("\n", strings.Count(sql[p.start:p.end], "\n")))
		done = p.end
	}
	return out.String() + sql[done:], starts
}

// neutralise puts stand-ins that parse in the place of a script's placeholders.
// Each guess that bears on tables is named, once, unless it is already in told.
func neutralise(script replay.Script, told map[string]bool) (sql string, notices []string) {
	placeholders := findPlaceholders(script.SQL)
	if len(placeholders) == 0 {
		return script.SQL, nil
	}
	sql, ok := fillUntilItParses(script.SQL, placeholders)
	if !ok { // the error should be the one that the likeliest stand-ins give
		sql, _ = fill(script.SQL, findPlaceholders(script.SQL))
		return sql, nil
	}
	masked := code(script.SQL)
	for _, p := range placeholders {
		written := script.SQL[p.start:p.end]
		statement := strings.ToLower(masked[strings.LastIndexByte(masked[:p.start], ';')+1 : after(masked, p.end, ";")])
		if p.isGuess && !told[written] && (p.standIns[0] == "" || changesTables(statement) || strings.Contains(statement, "search_path")) {
			told[written] = true
			notices = append(notices, fmt.Sprintf("%s:%d: the migration tool fills in %s; it was read as %q",
				script.Name, lineAt(script.SQL, p.start), written, p.standIns[0]))
		}
	}
	return sql, notices
}

// fillUntilItParses lets the parser say whether a name, a number or a string
// belongs in each place: the last placeholder before an error tries its next.
func fillUntilItParses(sql string, placeholders []placeholder) (string, bool) {
	for {
		filled, starts := fill(sql, placeholders)
		_, err := replay.Run([]replay.Script{{SQL: filled}})
		syntax, failed := errors.AsType[*replay.SyntaxError](err)
		if !failed {
			return filled, true
		}
		last, at := len(starts)-1, offsetOf(filled, syntax.Line, syntax.Column)
		for last >= 0 && starts[last] > at {
			last--
		}
		if last < 0 || len(placeholders[last].standIns) == 1 {
			return "", false
		}
		placeholders[last].standIns = placeholders[last].standIns[1:]
	}
}

func offsetOf(sql string, line, column int) int {
	start := 0
	for ; line > 1; line-- {
		start = after(sql, start, "\n")
	}
	for i := range sql[start:] {
		if column--; column <= 0 {
			return start + i
		}
	}
	return len(sql)
}
