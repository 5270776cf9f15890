package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

var (
	// flywayName matches versioned, baseline, undo and repeatable migrations.
	flywayName = lazy.Regexp(`^([VBU]\d+([._]\d+)*(__.*)?|R__.*)\.(?i:sql)$`)
	// flywayClass is looser, since a class may state its version in code.
	flywayClass = lazy.Regexp(`^(V\d[\d._]*_|R__)`)
)

// flywayPrefix returns V, B, U or R, or 0 for a file that is no such migration.
func flywayPrefix(file string) byte {
	if base := path.Base(file); flywayName().MatchString(base) {
		return base[0]
	}
	return 0
}

func isFlywayStep(file string) bool {
	prefix := flywayPrefix(file)
	return prefix != 0 && prefix != 'U'
}

func flywayVersion(file string) version { return versionOf(path.Base(file)[1:]) }

// flywayLayout does what Flyway does to an empty database: the newest baseline,
// the versions after it, and then the repeatable migrations, from any depth.
// Callbacks are not migrations.
func flywayLayout(t *tree.Tree, dir string, files []string) (l layout) {
	byPrefix := map[byte][]string{}
	for _, file := range files {
		prefix := flywayPrefix(file)
		byPrefix[prefix] = append(byPrefix[prefix], file)
	}
	byVersion := func(a, b string) int {
		return cmp.Or(compareVersions(flywayVersion(a), flywayVersion(b)), strings.Compare(a, b))
	}
	l.idle = slices.Concat(byPrefix['U'], byPrefix['B'], byPrefix['V'])
	l.steps = slices.SortedFunc(slices.Values(byPrefix['V']), byVersion)
	if len(byPrefix['B']) > 0 {
		baseline := slices.MaxFunc(byPrefix['B'], byVersion)
		l.steps = slices.Insert(slices.DeleteFunc(l.steps, func(file string) bool {
			return compareVersions(flywayVersion(file), flywayVersion(baseline)) <= 0
		}), 0, baseline)
	}
	description := func(file string) string {
		return strings.ReplaceAll(strings.TrimSuffix(path.Base(file), path.Ext(file)), "_", " ")
	}
	l.steps = append(l.steps, slices.SortedStableFunc(slices.Values(byPrefix['R']), func(a, b string) int {
		return strings.Compare(description(a), description(b))
	})...)

	// Classes are kept with the code, and scripts with the resources.
	if module, _, found := strings.Cut("/"+dir+"/", "/main/resources/"); found {
		files = filesUnder(t, path.Join(".", module, "main"))
	}
	for _, file := range files {
		if flywayClass().MatchString(path.Base(file)) && isCode(file) {
			l.code = append(l.code, file)
		}
	}
	return l
}

// flywayRoot returns the directory that Flyway is pointed at: the nearest one
// above a migration that is named for migrations, or for a database.
func flywayRoot(file string) string {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		base := strings.ToLower(path.Base(dir))
		if strings.HasPrefix(base, "migration") || strings.HasPrefix(base, "postgres") || base == "h2" || dialectNames[base] != "" {
			return dir
		}
	}
	return path.Dir(file)
}
