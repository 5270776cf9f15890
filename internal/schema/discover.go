package schema

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/replay"
	"github.com/preflight/preflight/internal/tree"
)

// A rank says how likely a source is to be the schema. Only the best compete.
type rank int

const (
	postgres  rank = iota // it creates tables in PostgreSQL
	described             // a file lists the tables, in whatever dialect
	partial               // it changes tables that are created elsewhere, or is a loose script
	otherSQL              // it is for another dialect, which Build will say
	noSchema

	// aside is added to the rank of a test or an example.
	aside = noSchema + 1
)

type candidate struct {
	Source
	rank   rank
	isDump bool
	tables []string // that it creates
}

// Discover returns the sources that are most likely to be the repository's
// schema, sorted by path. A broken one is returned too, for Build to refuse.
func Discover(t *tree.Tree) ([]Source, error) {
	found := candidates(t)
	if problems := t.Unreadable(); len(found) == 0 && len(problems) > 0 {
		return nil, fmt.Errorf("no schema was found, but %s could not be read: %w; make it readable, or use --schema", problems[0].Path, problems[0].Err)
	}
	var best []Source
	for _, c := range found {
		if c.rank == found[0].rank {
			best = append(best, c.Source)
		}
	}
	return best, nil
}

// candidates returns every source, the best first.
func candidates(t *tree.Tree) []candidate {
	var all []candidate
	for _, place := range places(t) {
		if c := appraise(t, place); c.rank != noSchema {
			if isAside(c.Path) {
				c.rank += aside
			}
			all = append(all, c)
		}
	}
	distinct := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return slices.ContainsFunc(all, c.isCopyOf) })
	slices.SortStableFunc(distinct, func(a, b candidate) int { return int(a.rank - b.rank) })
	return distinct
}

var looseScripts = []string{"init.sql", "db.sql", "database.sql", "tables.sql"}

// places returns, sorted, the paths whose names suggest a source.
func places(t *tree.Tree) []string {
	found := map[string]bool{}
	for _, file := range t.Listed() {
		dir, base := path.Dir(file), path.Base(file)
		switch {
		case strings.HasSuffix("/"+file, "/"+journalFile), isDrizzleSnapshot(file):
			found[path.Dir(dir)] = true
		case base == "schema.json":
			found[file] = true
		case !isSQL(file):
		case isFlywayStep(file):
			found[flywayRoot(file)] = true
		case isFolderStep(base):
			found[path.Dir(dir)] = true
		case versionOf(base) != nil:
			found[dir] = true
		case isDumpName(file), slices.Contains(looseScripts, base):
			found[file] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func appraise(t *tree.Tree, place string) candidate {
	if t.Kind(place) != tree.Dir && !isSQL(place) {
		c := candidate{Source: Source{kindJSON, place}, rank: described}
		if h, err := readSchemaJSON(t, place); err != nil || len(h.tables) == 0 {
			c.rank = noSchema // most files of this name hold a JSON Schema
		}
		return c
	}
	c, err := appraiseSQL(t, place)
	if !slices.ContainsFunc(filesUnder(t, path.Join(place, "meta")), isDrizzleSnapshot) {
		return c
	}
	// The SQL names each migration and rename, so it is preferred where it will do.
	switch {
	case c.rank == otherSQL:
		c.Kind, c.rank = kindDrizzle, described
	case err != nil || c.rank != postgres || !hasJournal(t, place) || !hasParser() || startsCommentedOut(t, place):
		c.Kind, c.rank = kindDrizzle, postgres
	}
	return c
}

func appraiseSQL(t *tree.Tree, place string) (candidate, error) {
	c := candidate{Source: Source{kindSQL, place}}
	l, err := layoutOf(t, place)
	var scripts []replay.Script
	if err == nil {
		scripts, err = readScripts(t, l.steps)
	}
	c.isDump = l.isDump
	foreign := checkDeclaredDialect(t, place) != nil
	for _, script := range scripts {
		c.tables = append(c.tables, createdTables(script.SQL)...)
		foreign = foreign || Dialect(script.SQL) != ""
	}
	words := pathWords(place)
	foreign = foreign || slices.ContainsFunc(words, func(word string) bool { return dialectNames[word] != "" || word == "h2" })
	alters := func(s replay.Script) bool { return changesTables(keywords(s.SQL)) }
	switch {
	case err == nil && len(c.tables) == 0 && (l.isDump || !slices.ContainsFunc(scripts, alters)):
		c.rank = noSchema
	case foreign:
		c.rank = otherSQL
	case err == nil && len(c.tables) == 0, slices.Contains(looseScripts, path.Base(place)):
		c.rank = partial
	}
	return c, err
}

func hasParser() bool {
	_, err := replay.Run(nil)
	return !errors.Is(err, replay.ErrNoParser)
}

// startsCommentedOut reports whether a Drizzle history began with `drizzle-kit
// pull`, which writes the tables that it found inside a comment.
func startsCommentedOut(t *tree.Tree, dir string) bool {
	l, err := drizzleLayout(t, dir)
	if err != nil {
		return false
	}
	sql, err := readText(t, l.steps[0])
	return err == nil && strings.Contains(sql, "CREATE TABLE") && len(createdTables(sql)) == 0
}

// isCopyOf reports whether c is a dump of other's migrations: it lies beside
// them, or most of its tables are theirs.
func (c candidate) isCopyOf(other candidate) bool {
	if !c.isDump || other.isDump || other.rank > c.rank {
		return false
	}
	shared := 0
	for _, table := range c.tables {
		if slices.Contains(other.tables, table) {
			shared++
		}
	}
	dir := path.Dir(c.Path)
	return dir == other.Path || 2*shared > len(c.tables) || dir == path.Dir(other.Path) && shared > 0
}

var asideWords = strings.Fields(`test tests testing testdata testutil testutils spec e2e fixture fixtures mock mocks
	example examples sample samples demo demos template templates bench benchmark benchmarks doc docs
	seed seeds initdb archive archived backup backups old down`)

// isAside reports whether a path is that of a test, an example or the like.
func isAside(name string) bool {
	// What lies below src/main is a package name, as in com/example.
	name, _, _ = strings.Cut(name, "src/main/")
	return slices.ContainsFunc(pathWords(name), func(word string) bool { return slices.Contains(asideWords, word) })
}
