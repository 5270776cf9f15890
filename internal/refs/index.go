package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/markup"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// An index finds files and directories by their last segment.
type index struct {
	byName map[string][]string // in lower case
	// routes holds the names under which a site may publish a page.
	routes map[string]bool
	// sites holds the directories from which a documentation site is built.
	sites map[string]bool
	// crates holds the directories whose Markdown rustdoc may take in.
	crates []string
	// isFlat is set for ExDoc, which puts every page in one directory.
	isFlat bool
	// hasLabels is set for Sphinx, where a link may name a label that is set anywhere.
	hasLabels bool
}

var (
	siteFiles = english.Set(`mkdocs.yml mkdocs.yaml book.toml _config.yml conf.py docs.json mint.json hugo.toml hugo.yaml
		antora.yml docfx.json _toc.yml _sidebar.md .gitbook.yaml _quarto.yml config.toml zensical.toml docs.yml _meta.json`)
	sitePrefixes   = []string{"docusaurus.config.", "astro.config.", "next.config.", "gatsby-config.", "nuxt.config.", "rspress.config.", "svelte.config.", "eleventy.config."}
	pageExtensions = []string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".ipynb", ".html", ".astro", ".tsx", ".jsx", ".js", ".vue"}
)

func newIndex(t *tree.Tree) *index {
	x := &index{byName: map[string][]string{}, routes: map[string]bool{}, sites: map[string]bool{}}
	for _, name := range slices.Concat(t.Listed(), t.Dirs()) {
		base := strings.ToLower(path.Base(name))
		x.byName[base] = append(x.byName[base], name)
		if extension := path.Ext(base); extension == "" || slices.Contains(pageExtensions, extension) {
			x.routes[routeOf(base)] = true
		}
		isConfig := siteFiles[base] && !strings.Contains(name, ".cargo/") && !strings.Contains(name, ".github/") ||
			slices.ContainsFunc(sitePrefixes, func(prefix string) bool { return strings.HasPrefix(base, prefix) })
		if base == "cargo.toml" {
			x.crates = append(x.crates, path.Join(path.Dir(name), "src")+"/")
		}
		x.isFlat, x.hasLabels = x.isFlat || name == "mix.exs", x.hasLabels || base == "conf.py" || base == "_toc.yml"
		if isConfig || base == "mix.exs" || base == ".vitepress" || base == ".vuepress" {
			x.sites[path.Dir(name)] = true
		}
	}
	return x
}

// routeOf drops what sites drop from a file's name: its extension, and the
// number or date that orders it.
func routeOf(base string) string {
	base = strings.ToLower(base)
	if slices.Contains(pageExtensions, path.Ext(base)) {
		base = strings.TrimSuffix(base, path.Ext(base))
	}
	if bare := strings.TrimLeft(base, "0123456789-_. "); bare != "" {
		base = bare
	}
	return strings.Join(english.Words(base), "-")
}

// endingIn returns the paths that end in the given segments, in this case or any.
func (x *index) endingIn(tail string, anyCase bool) []string {
	var found []string
	for _, name := range x.byName[strings.ToLower(path.Base(tail))] {
		if len(name) >= len(tail) && (len(name) == len(tail) || name[len(name)-len(tail)-1] == '/') {
			if end := name[len(name)-len(tail):]; end == tail || anyCase && strings.EqualFold(end, tail) {
				found = append(found, name)
			}
		}
	}
	return found
}

// inOtherCase returns the one path that differs from a missing one only in case.
func (x *index) inOtherCase(missing string) (string, bool) {
	found := slices.DeleteFunc(x.endingIn(missing, true), func(name string) bool { return len(name) != len(missing) })
	return only(found)
}

func only(names []string) (string, bool) {
	if len(names) != 1 {
		return "", false
	}
	return names[0], true
}

var contentDirectories = english.Set("doc docs content pages site website src guide guides book source _posts _docs")

// inSite reports whether a doc is a page of a site, and so may link by route.
func (x *index) inSite(doc string, hasFrontMatter bool) bool {
	if path.Ext(doc) == ".mdx" || slices.ContainsFunc(x.crates, func(src string) bool { return strings.HasPrefix(doc, src) }) {
		return true
	}
	isContent := false
	for dir := path.Dir(doc); ; dir = path.Dir(dir) {
		if x.sites[dir] && (isContent || dir != "." && (hasFrontMatter || !isGuide(path.Base(doc)) || contentDirectories[path.Base(dir)])) {
			return true
		}
		isContent = isContent || contentDirectories[path.Base(dir)]
		if dir == "." {
			// Pages with front matter in a docs directory are often built in another repository.
			return isContent && hasFrontMatter
		}
	}
}

// frontMatterBytes is how much of a page is read for its front matter.
const frontMatterBytes = 2048

var routeKeys = english.Set("permalink slug id url route path aliases redirect_from -")

// declaredRoutes returns the routes that pages give themselves, and redirect from.
func declaredRoutes(t *tree.Tree) map[string]bool {
	routes := map[string]bool{}
	for _, name := range t.Files() {
		if !slices.Contains(pageExtensions[:3], path.Ext(name)) && path.Ext(name) != ".html" {
			continue
		}
		raw, _ := t.ReadInto(name, nil, frontMatterBytes-1)
		head, _, _ := text.Decode(raw, nil)
		for line := range strings.Lines(string(head[:markup.FrontMatterEnd(head)])) {
			if words := strings.Fields(line); len(words) == 2 && routeKeys[strings.TrimSuffix(words[0], ":")] {
				routes[routeOf(path.Base(strings.Trim(words[1], `"'[]`)))] = true
			}
		}
	}
	return routes
}

// relativeTo writes a path from the root as a link from a directory.
func relativeTo(dir, target string) string {
	up := ""
	for dir != "." && !strings.HasPrefix(target+"/", dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	if dir != "." {
		target = strings.TrimPrefix(target[len(dir):], "/")
	}
	return path.Clean(up + target)
}
