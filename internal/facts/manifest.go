package facts

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/tree"
)

// A manifestKind says where one kind of file keeps a package's name and version.
type manifestKind struct {
	nameKeys, versionKeys       []string
	namePattern, versionPattern *regexp.Regexp
	// isVersion marks a file that is nothing but the version.
	isVersion bool
	// listsMembers marks a file whose arrays are collections.
	listsMembers bool
}

var (
	packageKind = manifestKind{nameKeys: []string{"name"}, versionKeys: []string{"version"}}
	pluginKind  = manifestKind{nameKeys: []string{"name"}, versionKeys: []string{"version", "metadata.version"}, listsMembers: true}
	versionKind = manifestKind{isVersion: true}

	manifestKinds = map[string]manifestKind{
		"package.json": packageKind, "composer.json": packageKind, "deno.json": packageKind,
		"pubspec.yaml": packageKind, "Chart.yaml": packageKind, "gemini-extension.json": packageKind,
		"plugin.json": pluginKind, "marketplace.json": pluginKind,
		"VERSION": versionKind, "VERSION.txt": versionKind, "version.txt": versionKind,
		"Cargo.toml":        {nameKeys: []string{"package.name"}, versionKeys: []string{"package.version", "workspace.package.version"}},
		"pyproject.toml":    {nameKeys: []string{"project.name", "tool.poetry.name"}, versionKeys: []string{"project.version", "tool.poetry.version"}},
		"go.mod":            {namePattern: regexp.MustCompile(`(?m)^module\s+(\S+)`)},
		"gradle.properties": {versionPattern: regexp.MustCompile(`(?m)^version\s*=\s*(\S+)`)},
	}
)

// A manifest is what discovery takes from a package's or a plugin's own file.
type manifest struct {
	file    string
	names   []string // lower case; the first is the declared one
	version string
	field   *Field              // of the version
	lists   map[string][]string // members by noun
}

// maxManifest bounds a manifest; a larger one is data.
const maxManifest = 4 << 20

// readManifests passes over a manifest that does not parse: discovery only
// proposes, and a fact that must hold belongs in the config.
func readManifests(t *tree.Tree) []*manifest {
	var manifests []*manifest
	for _, file := range t.Files() {
		kind, ok := manifestKinds[path.Base(file)]
		if !ok || isBelow(file, decoyDirectories) {
			continue
		}
		if content, err := readText(t, file, maxManifest); err == nil {
			manifests = append(manifests, kind.read(file, content))
		}
	}
	slices.SortStableFunc(manifests, func(a, b *manifest) int {
		return strings.Count(scopeOf(a.file), "/") - strings.Count(scopeOf(b.file), "/")
	})
	return manifests
}

func (k manifestKind) read(file, content string) *manifest {
	m := &manifest{file: file, field: &Field{File: file, Pattern: k.versionPattern}}
	if k.isVersion || k.versionPattern != nil {
		m.version, _ = m.field.Text(content)
		return m
	}
	if k.namePattern != nil {
		name, _ := (&Field{Pattern: k.namePattern}).Text(content)
		m.addName(name)
		return m
	}
	document, err := parseDocument(file, content)
	if err != nil {
		return m
	}
	name, _ := stringAt(document, k.nameKeys...)
	m.addName(name)
	if repository, _ := stringAt(document, "repository", "repository.url"); repository != "" && scopeOf(file) == "" {
		m.addName(path.Base(strings.TrimSuffix(repository, ".git")))
	}
	m.version, m.field.Key = stringAt(document, k.versionKeys...)
	if table, ok := document.(map[string]any); ok && k.listsMembers {
		m.lists = map[string][]string{}
		for key, value := range table {
			if items, ok := value.([]any); ok && len(items) > 0 && english.IsPlural(key) && key != "keywords" && key != "tags" {
				for i, item := range items {
					m.lists[key] = append(m.lists[key], itemName(i, item))
				}
			}
		}
	}
	return m
}

var majorSuffix = regexp.MustCompile(`/v\d+$`)

func (m *manifest) addName(name string) {
	if name = strings.ToLower(name); name == "" {
		return
	}
	short := path.Base(majorSuffix.ReplaceAllString(name, ""))
	m.names = append(m.names, name, strings.ReplaceAll(name, "_", "-"))
	// The "core" of @scope/core is no name on its own.
	if name[0] != '@' || scopeOf(m.file) == "" {
		m.names = append(m.names, short)
	}
}

// places offers a manifest's list, or the pages beside it where the list names those.
func (m *manifest) places(noun string, files []string) []*place {
	members, scope := m.lists[noun], scopeOf(m.file)
	isPage := func(item string) bool { return path.Dir(item) == "." && path.Ext(item) == ".md" }
	if !slices.ContainsFunc(members, func(item string) bool { return !isPage(item) }) {
		g := newGlob(scope, "*.md")
		g.keeps = isMember(noun)
		if readings := addReading(nil, g, files); readings != nil {
			return []*place{{dir: scope, scope: scope, readings: readings}}
		}
	}
	// A list of paths may name directories of members, so it is not their count.
	if len(members) < 2 || strings.Contains(members[0], "/") {
		return nil
	}
	listed := &Collection{Field: &Field{File: m.file, Key: noun}, Members: members, Primary: true}
	return []*place{{dir: m.file, scope: scope, readings: []*Collection{listed}}}
}
