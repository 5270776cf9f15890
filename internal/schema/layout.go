package schema

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

// A layout is what each file of an SQL source is for.
type layout struct {
	steps  []string // the migrations to apply, in order; or the one dump
	idle   []string // the tool's other files: down migrations and metadata
	code   []string // migrations that are programs
	isDump bool
}

func (l layout) files() []string { return slices.Concat(l.steps, l.idle, l.code) }

// layoutOf returns no steps for a directory with neither migrations nor a dump.
func layoutOf(t *tree.Tree, source string) (layout, error) {
	if t.Kind(source) != tree.Dir {
		return layout{steps: []string{source}, isDump: true}, nil
	}
	if hasJournal(t, source) {
		return drizzleLayout(t, source)
	}
	files := filesUnder(t, source)
	own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Dir(file) != source })
	l := numberedLayout(t, source, files)
	if slices.ContainsFunc(own, isFlywayStep) || len(l.steps) == 0 && slices.ContainsFunc(files, isFlywayStep) {
		return flywayLayout(t, source, files), nil
	}
	if len(l.steps)+len(l.code) == 0 {
		return dumpLayout(t, source, own)
	}
	return l, nil
}

func drizzleLayout(t *tree.Tree, dir string) (layout, error) {
	j, err := readJournal(t, dir)
	l := layout{idle: filesUnder(t, path.Join(dir, "meta"))}
	for _, entry := range j.Entries {
		file := path.Join(dir, entry.Tag+".sql")
		if !isWithin(file, dir) || t.Kind(file) == tree.Missing {
			return l, fmt.Errorf("%s lists %q, and %s has no such migration; restore it, or use --schema %s",
				path.Join(dir, journalFile), entry.Tag, dir, Source{kindDrizzle, dir})
		}
		l.steps = append(l.steps, file)
	}
	return l, err
}

// dumpLayout picks the one file that creates tables, or else the one that is
// named as a dump.
func dumpLayout(t *tree.Tree, dir string, files []string) (layout, error) {
	var dumps []string
	for _, file := range files {
		if !isSQL(file) {
			continue
		}
		sql, err := readText(t, file)
		if err != nil {
			return layout{}, err
		}
		if len(createdTables(sql)) > 0 {
			dumps = append(dumps, file)
		}
	}
	if named := slices.DeleteFunc(slices.Clone(dumps), func(file string) bool { return !isDumpName(file) }); len(named) == 1 {
		dumps = named
	}
	if len(dumps) > 1 {
		return layout{}, fmt.Errorf("%s has no numbered migrations, and several files that create tables, in no known order (%s); name one dump, or number them",
			dir, strings.Join(dumps, ", "))
	}
	return layout{steps: dumps, isDump: true}, nil
}

// numberedLayout reads 1_name.sql, 1_name.up.sql, 1_name/up.sql and
// 1_name/migration.sql, which between them serve most tools.
func numberedLayout(t *tree.Tree, dir string, files []string) (l layout) {
	for _, file := range files {
		entry, inner, isFolder := strings.Cut(file[len(dirPrefix(dir)):], "/")
		switch numbered := versionOf(entry) != nil; {
		case isFolderStep(inner):
			l.steps = append(l.steps, file)
		case inner == "down.sql", inner == "snapshot.json", entry == prismaLock, entry == "atlas.sum":
			l.idle = append(l.idle, file)
		case numbered && isCode(file) && !strings.Contains(inner, "/"):
			l.code = append(l.code, file)
		case !numbered || isFolder || !isSQL(file):
		case isDown(t, file):
			l.idle = append(l.idle, file)
		default:
			l.steps = append(l.steps, file)
		}
	}
	entry := func(file string) string {
		first, _, _ := strings.Cut(file[len(dirPrefix(dir)):], "/")
		return first
	}
	l.steps = withoutStrays(t, dir, l.steps)
	byTime := len(l.steps) > 0 && ordersAsText(t, dir, l.steps[0])
	key := func(file string) version {
		v := versionOf(entry(file))
		if byTime {
			return v.asTime()
		}
		return v
	}
	unnumbered := func(file string) int { return 1 - min(1, len(key(file))) }
	slices.SortFunc(l.steps, func(a, b string) int {
		return cmp.Or(unnumbered(a)-unnumbered(b), compareVersions(key(a), key(b)), strings.Compare(a, b))
	})
	return l
}

// withoutStrays leaves out numbered files that lack the form of the migrations
// beside them. Only sqlx mixes 1_name.sql with 2_name.up.sql.
func withoutStrays(t *tree.Tree, dir string, steps []string) []string {
	isFlat := func(file string) bool { return path.Dir(file) == dir }
	isUp := func(file string) bool { return strings.HasSuffix(file, ".up.sql") }
	if folders := slices.DeleteFunc(slices.Clone(steps), isFlat); 2*len(folders) > len(steps) || t.Kind(path.Join(dir, prismaLock)) == tree.File {
		return folders
	}
	steps = slices.DeleteFunc(steps, func(file string) bool { return !isFlat(file) })
	if slices.ContainsFunc(steps, isUp) && isGoProject(t, dir) {
		return slices.DeleteFunc(steps, func(file string) bool { return !isUp(file) })
	}
	return steps
}

func isGoProject(t *tree.Tree, dir string) bool {
	for ; t.Kind(path.Join(dir, "Cargo.toml")) != tree.File; dir = path.Dir(dir) {
		if found := t.Kind(path.Join(dir, "go.mod")) == tree.File; found || dir == "." {
			return found
		}
	}
	return false
}

// ordersAsText is true of Prisma, Diesel, Supabase and dbmate.
func ordersAsText(t *tree.Tree, dir, step string) bool {
	if path.Dir(step) != dir || slices.Contains(pathWords(dir), "supabase") {
		return true
	}
	sql, _ := readText(t, step) // reported when it is replayed
	return strings.Contains(sql, "migrate:up")
}

func isSQL(file string) bool { return strings.EqualFold(path.Ext(file), ".sql") }

func isFolderStep(base string) bool { return base == "migration.sql" || base == "up.sql" }

var (
	dumpName = lazy.Regexp(`(?i)(^|[._-])(schema|structure|dump)\.sql$`)
	downName = lazy.Regexp(`(?i)^(.*)([._-])(down|undo|rollback|revert)(\.sql)$`)
	codeName = lazy.Regexp(`\.(go|java|kt|scala|groovy|clj|[cm]?[jt]s|py|rb|rs|php|cs|exs|sh)$`)
	testName = lazy.Regexp(`(_test|\.test|\.spec|\.d|Tests?)\.\w+$`)
)

func isDumpName(file string) bool { return dumpName().MatchString(path.Base(file)) }

func isCode(file string) bool { return codeName().MatchString(file) && !testName().MatchString(file) }

// isDown takes 3_scale_down.sql for a migration, unless it has an up beside it.
func isDown(t *tree.Tree, file string) bool {
	base := path.Base(file)
	match := downName().FindStringSubmatch(base)
	if match == nil {
		return strings.Contains(base, ".undo.")
	}
	stem, separator, extension := path.Join(path.Dir(file), match[1]), match[2], match[4]
	return separator == "." || t.Kind(stem+separator+"up"+extension) == tree.File || t.Kind(stem+extension) == tree.File
}

// pathWords splits a path into its words, in lower case.
func pathWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._- ", r) })
}
