package dupes

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/syntax"
	"github.com/preflight/preflight/internal/tokens"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
)

// usage knows the definitions that findings cite, and the files that call their names.
type usage struct {
	workspace *workspace.Workspace
	lines     *lineCache
	cited     map[string]*source
	callers   []*source
}

// A symbol is a cited place, and the definition that holds it, if one does.
type symbol struct {
	place
	*syntax.Definition
	// goPackage is its directory from the nearest go.mod, which is how an import of it ends.
	goPackage string
}

func readUsage(ctx context.Context, w *workspace.Workspace, r *Report, scope *Scope) (*usage, error) {
	u := &usage{workspace: w, lines: newLineCache(w), cited: map[string]*source{}}
	var places []string
	for _, f := range r.Findings() {
		places = append(places, f.FileA, f.FileB)
	}
	for _, written := range places {
		switch p, _, err := u.lines.at(written); {
		case err != nil:
			r.noticef("%v, so its cost is not counted; `preflight dupes verify` drops such findings", err)
		case syntax.OfFile(p.path).HasOutlines():
			u.cited[p.path] = nil
		default:
			r.noticef("definitions and callers cannot be counted in %s, so its cost is only a floor", p.path)
		}
	}
	outline := func(src *source) (err error) {
		src.outline, err = syntax.OutlineOf(ctx, syntax.OfFile(src.path), src.text, true)
		return err
	}
	cited, err := readAll(ctx, w, r, slices.Sorted(maps.Keys(u.cited)), outline)
	if err != nil {
		return nil, err
	}
	families := map[string]bool{}
	for _, src := range cited {
		u.cited[src.path], families[syntax.OfFile(src.path).Family()] = src, true
	}
	var names []string
	for _, written := range places {
		if s := u.symbolAt(written); s.Definition != nil {
			names = append(names, s.calledAs())
		} else if _, _, err := u.lines.at(written); err == nil && u.cited[s.path] != nil {
			r.noticef("%s is in no function, so its users are not counted and its cost is only a floor", s.place)
		}
	}
	paths, err := w.Files(func(name string) bool {
		language := syntax.OfFile(name)
		return language != nil && families[language.Family()] && scope.holds(name)
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	matcher := tokens.New(slices.Compact(names), tokens.Options{})
	u.callers, err = readAll(ctx, w, r, paths, func(src *source) error {
		named := false
		if matcher.Each(src.text, func(_, _, _ int) { named = true }); !named {
			src.text = nil
			return nil
		}
		return outline(src)
	})
	said := map[string]bool{}
	r.Notices = slices.DeleteFunc(r.Notices, func(notice string) (repeated bool) {
		repeated, said[notice] = said[notice], true
		return repeated
	})
	return u, err
}

func (u *usage) symbolAt(written string) symbol {
	p, _, err := u.lines.at(written)
	s, src := symbol{place: p}, u.cited[p.path]
	if err != nil || src == nil {
		return s
	}
	s.goPackage = goPackage(u.workspace.Tree, path.Dir(p.path))
	_, lastLine, _ := parsePlace(written)
	start, n := 0, 0
	for line := range bytes.Lines(src.text) {
		// A range, a comment or a decorator that starts above a function means that function.
		if n++; n >= p.line {
			if s.Definition = src.outline.Enclosing(start, start+len(line)); s.Definition != nil || n >= lastLine && !preamble().Match(line) {
				break
			}
		}
		start += len(line)
	}
	return s
}

func goPackage(t *tree.Tree, dir string) string {
	for root := dir; root != "."; root = path.Dir(root) {
		if t.Kind(root+"/go.mod") != tree.Missing {
			return path.Clean("./" + dir[len(root):])
		}
	}
	return dir
}

var preamble = lazy.Regexp(`^\s*(@|//|/?\*|#)`)

// costOf also returns what to call the two sides.
func (u *usage) costOf(f *Finding) (c cost, nameA, nameB string) {
	a, b := u.symbolAt(f.FileA), u.symbolAt(f.FileB)
	touched := map[string]bool{a.path: true, b.path: true}
	c.packages, c.kind = len(slices.Compact([]string{path.Dir(a.path), path.Dir(b.path)})), localRefactor
	// Two places in one function merge inside it.
	if a.Definition != b.Definition {
		for _, s := range []symbol{a, b} {
			if s.Definition == nil {
				continue
			}
			for _, src := range u.callers {
				if s.isCalledIn(src) {
					touched[src.path] = true
				}
			}
			if s.Public && !strings.HasSuffix(s.path, "_test.go") {
				c.public++
			}
			c.binding = cmp.Or(c.binding, s.binding())
		}
	}
	switch c.files = len(touched); {
	case c.binding != "":
		c.kind = frameworkBound
	case c.public > 0 && a.Definition != nil && b.Definition != nil && a.shape() != b.shape():
		c.kind = interfaceMigration
	case c.public > 0:
		c.kind = mechanical
	}
	return c, a.name(), b.name()
}

func (s symbol) name() string {
	if s.Definition == nil {
		return plain.MarkdownCode(s.String())
	}
	return plain.MarkdownCode(strings.TrimPrefix(s.Owner+"."+s.Name, ".")) + " in " + plain.MarkdownCode(s.path)
}

// calledAs is the name at a call site: a constructor goes by that of its class.
func (s symbol) calledAs() string {
	if s.Owner != "" && (s.Name == "__init__" || s.Name == "constructor") {
		return s.Owner
	}
	return s.Name
}

var (
	nameThenType = lazy.Regexp(`([(,]\s*)\w+\??`)
	typeThenName = lazy.Regexp(`([\s*])\w+\s*([,)])`)
)

// shape is a definition's parameters less their names, which callers do not depend on.
func (s symbol) shape() string {
	shape := strings.ReplaceAll(s.Parameters, ", )", ")")
	language := syntax.OfFile(s.path).Name
	if language == "java" || language == "c" {
		shape = typeThenName().ReplaceAllString(shape, "$1$2")
	} else {
		shape = nameThenType().ReplaceAllString(shape, "${1}_")
	}
	parameters := strings.Split(strings.Trim(strings.ReplaceAll(shape, " ", ""), "()"), ",")
	// In Go, "a, b int" is "a int, b int".
	for i := len(parameters) - 2; i >= 0 && language == "go"; i-- {
		if parameters[i] == "_" {
			parameters[i] = parameters[i+1]
		}
	}
	return strings.Join(parameters, ",")
}

// isCalledIn reports whether a file calls this definition, and not another of its name.
func (s symbol) isCalledIn(src *source) bool {
	language := syntax.OfFile(s.path)
	if _, calls := slices.BinarySearch(src.outline.Calls, s.calledAs()); !calls || syntax.OfFile(src.path).Family() != language.Family() {
		return false
	}
	samePackage := path.Dir(src.path) == path.Dir(s.path)
	ownsNamesake := slices.ContainsFunc(src.outline.Definitions, func(d syntax.Definition) bool { return d.Name == s.Name && d.Owner == s.Owner })
	switch {
	case src.path == s.path:
		return true
	case ownsNamesake && language.Name != "go":
		return false
	case language.Name == "go" || language.Name == "java":
		if samePackage {
			return true
		}
	}
	if !s.Public && language.Name != "python" {
		return false
	}
	return s.isImportedBy(src)
}

// isImportedBy reports whether a file names the definition's module, its directory or its owner.
func (s symbol) isImportedBy(src *source) bool {
	module, dir := strings.TrimSuffix(path.Base(s.path), path.Ext(s.path)), path.Base(path.Dir(s.path))
	// What the root is called from outside is not in any path.
	if syntax.OfFile(s.path).Name == "go" {
		imported := s.goPackage == "." || bytes.Contains(src.text, []byte("/"+s.goPackage+`"`)) || s.Owner != "" && holdsWord(src.text, s.Owner)
		return imported && bytes.Contains(src.text, []byte("."+s.Name))
	}
	if dir == "." && slices.Contains([]string{"index", "__init__", "lib"}, module) {
		return true
	}
	return slices.ContainsFunc([]string{module, dir, s.Owner}, func(name string) bool { return name != "" && name != "." && holdsWord(src.text, name) })
}

func holdsWord(text []byte, word string) (held bool) {
	tokens.New([]string{word}, tokens.Options{}).Each(text, func(_, _, _ int) { held = true })
	return held
}

var (
	interfaceMethods = lazy.Regexp(`^(ServeHTTP|(Unm|M)arshal(JSON|YAML|Text|Binary)|Reconcile|__\w+__|componentDid\w+|ngOn\w+)$`)
	routeExports     = lazy.Regexp(`^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|loader|action|getServerSideProps|getStaticProps|generateMetadata)$`)
)

// binding says what framework or interface fixes the definition's shape, or "".
func (s symbol) binding() string {
	switch {
	case s.Binding != "":
		return plain.MarkdownCode(s.Binding)
	case s.Owner != "" && interfaceMethods().MatchString(s.Name):
		return "the interface that " + plain.MarkdownCode(s.Name) + " belongs to"
	case s.Public && s.Owner == "" && syntax.OfFile(s.path).Family() == "javascript" && routeExports().MatchString(s.Name):
		return "the router, which calls " + plain.MarkdownCode(s.Name) + " by name"
	case strings.Contains(s.Parameters, "http.ResponseWriter") && strings.Contains(s.Parameters, "*http.Request") && strings.Count(s.Parameters, ",") == 1:
		return "the signature of an HTTP handler"
	}
	return ""
}
