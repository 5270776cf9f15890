package schema

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/replay"
	"github.com/preflight/preflight/internal/tree"
)

// readSQL replays a directory of migrations, or a dump.
func readSQL(t *tree.Tree, source string) (*history, error) {
	l, err := layoutOf(t, source)
	if err == nil {
		err = checkLayout(t, source, l)
	}
	if err != nil {
		return nil, err
	}
	scripts, err := readScripts(t, l.steps)
	if err == nil {
		err = checkScripts(source, scripts)
	}
	if err != nil {
		return nil, err
	}
	h := &history{files: l.files(), hasSteps: !l.isDump}
	told := map[string]bool{}
	for i, script := range scripts {
		sql, notices := neutralise(script, told)
		scripts[i].SQL, h.notices = sql, append(h.notices, notices...)
	}
	result, err := replay.Run(scripts)
	if syntax, ok := errors.AsType[*replay.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d:%d: %s; correct it, or if it is not for PostgreSQL, use --schema %s:FILE",
			syntax.Name, syntax.Line, syntax.Column, syntax.Message, kindJSON)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	if l.isDump && len(result.Tables) == 0 {
		return nil, fmt.Errorf("%s creates no table; name a dump of the schema, or the directory of migrations", l.steps[0])
	}
	h.tables, h.views, h.removals = result.Tables, result.Views, result.Removals
	for _, u := range result.Unresolved {
		h.notices = append(h.notices, fmt.Sprintf("%s:%d: %s", u.Name, u.Line, u.Reason))
	}
	for _, file := range l.code {
		h.notices = append(h.notices, file+":1: a migration written in code cannot be replayed, so any change that it makes to tables is missing")
	}
	h.notices = append(h.notices, bystanders(t, source, l)...)
	return h, nil
}

func checkLayout(t *tree.Tree, source string, l layout) error {
	for _, file := range t.Symlinks(dirPrefix(source)) {
		entry, inner, isFolder := strings.Cut(file[len(dirPrefix(source)):], "/")
		if !isFolder && versionOf(entry) != nil || isFolderStep(inner) || isFlywayStep(file) {
			return fmt.Errorf("%s is a symlink, which is not followed; put the migration itself there", file)
		}
	}
	switch {
	case len(l.steps) > 0:
		return checkDeclaredDialect(t, source)
	case len(l.code) > 0:
		return fmt.Errorf("%s: its migrations are written in code, such as %s, and cannot be replayed; name a dump of the schema, or use --schema %s:FILE",
			source, l.code[0], kindJSON)
	}
	way := "name the directory that holds files such as 1_name.sql, or a dump"
	for _, c := range candidates(t) {
		if c.Path != source && isWithin(c.Path, source) {
			way = "did you mean " + c.String() + "?"
			break
		}
	}
	return fmt.Errorf("%s holds no migrations and no dump; %s", source, way)
}

func readScripts(t *tree.Tree, files []string) ([]replay.Script, error) {
	scripts := make([]replay.Script, len(files))
	for i, file := range files {
		sql, err := readText(t, file)
		if err != nil {
			return nil, err
		}
		// A lone CR ends a comment for PostgreSQL, and a line for old editors.
		scripts[i] = replay.Script{Name: file, SQL: upSection(strings.ReplaceAll(sql, "\r", "\n"))}
	}
	return scripts, nil
}

// checkScripts refuses another dialect, and scripts that say nothing at all.
func checkScripts(source string, scripts []replay.Script) error {
	blank := true
	for _, script := range scripts {
		masked := keywords(script.SQL)
		if dialect, offset := findSign(masked); dialect != "" {
			return otherDialect(fmt.Sprintf("%s:%d", script.Name, lineAt(masked, offset)), dialect, "")
		}
		blank = blank && strings.Trim(masked, " \t\n;") == ""
	}
	if blank {
		return fmt.Errorf("%s holds no SQL statement to apply; restore it, or name another source", source)
	}
	return nil
}

// bystanders names the files beside the migrations that look as if they should
// have been among them.
func bystanders(t *tree.Tree, source string, l layout) (notices []string) {
	own := slices.Sorted(slices.Values(l.files()))
	for _, file := range filesUnder(t, source) {
		if _, found := slices.BinarySearch(own, file); found || !isSQL(file) || isDumpName(file) || l.isDump && path.Dir(file) != source {
			continue
		}
		if sql, err := readText(t, file); err != nil || changesTables(keywords(sql)) {
			notices = append(notices, file+" may change tables, but its tool would not take it for a migration, so it was not replayed")
		}
	}
	return notices
}

var (
	tableStatement = lazy.Regexp(`\b(create|alter|drop)\s+(unlogged\s+)?table\b`)
	tableCreation  = lazy.Regexp(`^table\s+(?:if\s+not\s+exists\s+)?([^\s(;]+)`)
)

// changesTables takes SQL in lower case.
func changesTables(sql string) bool { return tableStatement().MatchString(sql) }

// createdTables returns the bare names of the tables that some SQL seems to
// create. It needs no parser, and knows no dialect.
func createdTables(sql string) (tables []string) {
	sql = strings.ToLower(code(sql))
	for at := after(sql, 0, "create"); at < len(sql); at = after(sql, at, "create") {
		rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(sql[at:]), "unlogged"))
		if match := tableCreation().FindStringSubmatch(rest); match != nil {
			tables = append(tables, strings.Trim(match[1][strings.LastIndexByte(match[1], '.')+1:], "\"`[]"))
		}
	}
	return tables
}
