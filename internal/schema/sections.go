package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

// A marker is a line by which a tool parts a migration from its undoing.
type marker struct {
	word string // in every such line, in lower case
	up   func() *regexp.Regexp
	down func() *regexp.Regexp
}

var markers = []marker{
	{"+goose", lazy.Regexp(`^--\s*\+goose\s+up\b`), lazy.Regexp(`^--\s*\+goose\s+down\b`)},
	{"migrate:", lazy.Regexp(`^--\s*migrate:up(\s|$)`), lazy.Regexp(`^--\s*migrate:down(\s|$)`)},  // dbmate
	{"+migrate", lazy.Regexp(`^--\s*\+migrate\s+up\b`), lazy.Regexp(`^--\s*\+migrate\s+down\b`)},  // sql-migrate
	{"migration", lazy.Regexp(`^--[\s-]*up migration$`), lazy.Regexp(`^--[\s-]*down migration$`)}, // node-pg-migrate
	{"!", lazy.Regexp(`^(#|--)[\s-]*!ups$`), lazy.Regexp(`^(#|--)[\s-]*!downs$`)},                 // Play
}

var (
	// undoLine starts the down section of tern and MyBatis, which mark no up.
	undoLine     = lazy.Regexp(`^(---- create above / drop below ----|--\s*//\s*@undo)$`)
	statementEnd = lazy.Regexp(`^--\s*\+(goose|migrate)\s+statementend\b`)
)

const drizzleBreak = "--> statement-breakpoint"

// upSection blanks a migration's down sections, and ends a statement wherever
// its tool would. Lines keep their numbers.
func upSection(sql string) string {
	sql = strings.ReplaceAll(sql, drizzleBreak, ";"+strings.Repeat(" ", len(drizzleBreak)-1))
	lines := strings.Split(sql, "\n")
	comments := make([]string, len(lines))
	for i, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "--") || strings.HasPrefix(line, "#") {
			comments[i] = strings.ToLower(line)
		}
	}
	// Only a tool that marks an up section in this file can mark a down one.
	tool := slices.IndexFunc(markers, func(m marker) bool {
		return slices.ContainsFunc(comments, func(c string) bool { return strings.Contains(c, m.word) && m.up().MatchString(c) })
	})
	if tool < 0 && strings.Contains(sql, "+goose") {
		tool = 0
	}
	down := false
	for i, comment := range comments {
		switch {
		case comment != "" && tool >= 0 && markers[tool].up().MatchString(comment):
			down, lines[i] = false, ""
		case down:
			lines[i] = ""
		case comment == "":
		case tool >= 0 && markers[tool].down().MatchString(comment), undoLine().MatchString(comment):
			down, lines[i] = true, ";"
		case statementEnd().MatchString(comment):
			lines[i] = ";"
		case tool >= 0 && comment[0] == '#' && markers[tool].word == "!":
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}
