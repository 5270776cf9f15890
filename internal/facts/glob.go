package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/glob"
)

// A Glob defines a collection by the paths of its members. It looks at names
// alone, so it can be counted in any tree, past ones too.
type Glob struct {
	// Base is the literal directory that holds every member, with its trailing
	// slash, or "" for the root.
	Base string

	pattern  string // below Base, with no trailing slash
	depth    int    // segments in pattern, or 0 if it has a **
	needle   string // text that every member's path holds
	suffix   string // text that every member file ends in
	simple   bool   // depth and suffix say all that the pattern does, as in "*.md"
	files    bool
	dirs     bool
	excludes *glob.Set
	// keeps, if set, is given the path below the first shard segments.
	keeps func(below string) bool
	shard int
}

// newGlob reads a pattern below base. A trailing slash asks for directories.
func newGlob(base, pattern string) *Glob {
	g := &Glob{Base: base}
	g.pattern, g.dirs = strings.CutSuffix(pattern, "/")
	g.files = !g.dirs
	segments := strings.Split(g.pattern, "/")
	if !strings.Contains(g.pattern, "**") && !strings.Contains(g.pattern, "{") {
		g.depth = len(segments)
		g.dirs = g.dirs || path.Ext(segments[g.depth-1]) == ""
	}
	for _, segment := range segments {
		if !isPattern(segment) && len(segment) > len(g.needle) && !strings.Contains(g.pattern, "{") {
			g.needle = segment
		}
	}
	if last := strings.TrimPrefix(segments[len(segments)-1], "*"); !g.dirs && !isPattern(last) && !strings.Contains(last, "}") {
		g.suffix = last
	}
	g.simple = g.pattern == "*"+g.suffix || g.files && !g.dirs && g.pattern == "**/*"+g.suffix
	return g
}

func isPattern(segment string) bool { return strings.ContainsAny(segment, `*?[{\`) }

// parseGlob splits a configured glob at its first wildcard.
func parseGlob(text string, exclude []string) (*Glob, error) {
	base, pattern := doublestar.SplitPattern(strings.TrimSuffix(text, "/"))
	if strings.HasSuffix(text, "/") {
		pattern += "/"
	}
	g := newGlob(directoryPrefix(base), pattern)
	// An exclusion may be written from the root, or from the base.
	below := make([]string, len(exclude))
	for i, pattern := range exclude {
		below[i] = pattern
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(pattern, "/"), g.Base); ok && g.Base != "" {
			below[i] = "/" + rest
		}
	}
	var err error
	g.excludes, err = glob.Compile(below)
	return g, err
}

// directoryPrefix turns a directory into the prefix of the paths below it.
func directoryPrefix(dir string) string {
	if dir == "." || dir == "" {
		return ""
	}
	return dir + "/"
}

// MovedTo returns the same definition under another base.
func (g *Glob) MovedTo(base string) *Glob {
	moved := *g
	moved.Base = base
	return &moved
}

// Member returns the member that a file is, or lies in, as a path below Base.
func (g *Glob) Member(file string) (string, bool) {
	member, ok := g.match(file)
	if !ok || g.excludes.Match(file[len(g.Base):]) {
		return "", false
	}
	if g.keeps != nil {
		below := member
		for range g.shard {
			_, below, _ = strings.Cut(below, "/")
		}
		return member, g.keeps(below)
	}
	return member, true
}

func (g *Glob) match(file string) (string, bool) {
	below, ok := strings.CutPrefix(file, g.Base)
	if !ok || !strings.Contains(below, g.needle) || !strings.HasSuffix(below, g.suffix) {
		return "", false
	}
	depth := 1
	for i := range len(below) {
		if below[i] != '/' {
			continue
		}
		if g.dirs && g.fits(below[:i], depth) {
			return below[:i], true
		}
		depth++
	}
	return below, g.files && g.fits(below, depth)
}

// fits reports whether the pattern matches a path that has the suffix.
func (g *Glob) fits(below string, depth int) bool {
	return (g.depth == 0 || g.depth == depth) && (g.simple || doublestar.MatchUnvalidated(g.pattern, below))
}

// Members returns the sorted members among sorted files.
func (g *Glob) Members(files []string) []string {
	var members []string
	last := ""
	for _, file := range Under(files, g.Base) {
		// One file is enough to show that a directory is a member.
		if rest, ok := strings.CutPrefix(file[len(g.Base):], last); ok && strings.HasPrefix(rest, "/") {
			continue
		}
		if member, ok := g.Member(file); ok {
			members, last = append(members, member), member
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// LeftOut returns what the pattern matches but is no member, such as a README.
func (g *Glob) LeftOut(files []string) []string {
	var names []string
	for _, file := range Under(files, g.Base) {
		if member, matches := g.match(file); matches {
			if _, ok := g.Member(file); !ok {
				names = append(names, escape(g.Base+member))
			}
		}
	}
	return slices.Compact(names)
}

// String writes the glob as the config would.
func (g *Glob) String() string {
	if !g.files {
		return escape(g.Base) + g.pattern + "/"
	}
	return escape(g.Base) + g.pattern
}

var escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace

// directory names where the members are: "plugins/*/skills/".
func (g *Glob) directory() string {
	above, _ := path.Split(g.pattern)
	for above != "" {
		outer, segment := path.Split(above[:len(above)-1])
		if !isPattern(segment) {
			break
		}
		above = outer
	}
	if dir := g.Base + above; dir != "" {
		return dir
	}
	return g.String()
}

// MemberName is what people call a member: "deploy" for deploy/SKILL.md.
func (g *Glob) MemberName(member string) string {
	if dir := path.Dir(member); dir != "." && g.files && !isPattern(path.Base(g.pattern)) {
		return path.Base(dir)
	}
	name := path.Base(member)
	if stem := strings.TrimSuffix(name, path.Ext(name)); g.files && stem != "" {
		return stem
	}
	return name
}

// Under returns the part of a sorted list of paths that has the prefix.
func Under(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	sorted = sorted[start:]
	end, _ := slices.BinarySearchFunc(sorted, prefix, func(file, prefix string) int {
		if strings.HasPrefix(file, prefix) {
			return -1
		}
		return 1
	})
	return sorted[:end]
}

var (
	notices         = english.WordList("readme contributing license licence changelog claude agents gemini")
	entryPoints     = english.WordList("index mod doc conftest")
	testDirectories = english.WordList("test tests testdata fixtures")
	templateWords   = english.Set("template templates")
)

// isMember leaves out what stands among members without being one: READMEs,
// indexes, tests, hidden files, and templates unless those are being counted.
func isMember(noun string) func(below string) bool {
	return func(below string) bool {
		// To index is something that a command may do.
		if noun != "commands" && strings.HasPrefix(path.Base(below), "index.md") {
			return false
		}
		for segment := range strings.SplitSeq(below, "/") {
			if isScaffold(noun, segment) || isFurniture(segment) {
				return false
			}
		}
		return true
	}
}

func isFurniture(name string) bool {
	stem, extensions, isFile := strings.Cut(name, ".")
	switch word := []byte(stem); {
	case !isFile:
		return testDirectories.Has(word)
	case notices.Has(word):
		// In lower case, changelog.md is as likely a command of that name.
		return stem[1] < 'a' || stem[0]|0x20 == 'r'
	case extensions == "md" || extensions == "mdx":
		return strings.HasPrefix(stem, "README") || stem == "INDEX"
	default:
		return entryPoints.Has(word) || strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") ||
			strings.HasPrefix(extensions, "test.") || strings.HasPrefix(extensions, "spec.")
	}
}

// isMarked is isMember where a marker file vouches for the member, so that a
// skill may be called "test".
func isMarked(noun string) func(below string) bool {
	return func(below string) bool {
		return !slices.ContainsFunc(strings.Split(below, "/"), func(segment string) bool { return isScaffold(noun, segment) })
	}
}

func isScaffold(noun, name string) bool {
	if name[0] == '.' || name[0] == '_' {
		return true
	}
	if noun == "templates" || len(name) > len(noun)+len("_template.yaml") || !strings.Contains(name, "mplate") && !strings.Contains(name, "MPLATE") {
		return false
	}
	// "agent-template.md" is a blank form, where "github-actions-templates" is a member.
	words := english.Words(strings.TrimSuffix(name, path.Ext(name)))
	words = slices.DeleteFunc(words, func(word string) bool { return word == english.Singular(noun) })
	return len(words) == 1 && templateWords[words[0]]
}
