package facts

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/semver"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// A Version is the version of the project, or of one package in it.
type Version struct {
	semver.Version
	Name  string
	Value string // as written, without its v
	// Field is where it is kept. It is nil for a release tag.
	Field       *Field
	Tag, Commit string
	Configured  bool

	scope string
	names []string
}

// Source names where the version is kept.
func (v *Version) Source() string {
	if v.Field == nil {
		return "the newest release tag"
	}
	return v.Field.File
}

func (s *Set) discoverVersions(t *tree.Tree, manifests []*manifest) {
	scopes := map[string]bool{}
	for _, m := range manifests {
		name := m.file
		if len(m.names) > 0 {
			name = m.names[0]
		}
		if s.addVersion(&Version{Name: name, Value: m.version, Field: m.field, scope: scopeOf(m.file), names: m.names}) {
			scopes[scopeOf(m.file)] = true
		}
	}
	var buffer []byte
	// Where a manifest holds the version, a README's header is a claim about it.
	for _, file := range t.Files() {
		if path.Base(file) != "README.md" || scopes[""] || scopes[scopeOf(file)] || isBelow(file, decoyDirectories) {
			continue
		}
		raw, err := t.ReadInto(file, buffer, headerBytes)
		if err != nil {
			continue // the scan reports it
		}
		buffer = raw
		// The even length keeps UTF-16 whole.
		head, _, _ := text.Decode(raw[:min(len(raw), headerBytes)], nil)
		for _, v := range HeaderVersions(file, head) {
			s.addVersion(v)
		}
	}
}

// addVersion reports whether v is a real version, and adds it unless the config has it.
func (s *Set) addVersion(v *Version) bool {
	var ok bool
	// 0.0.0 stands in where releases are numbered somewhere else.
	if v.Version, ok = semver.Parse(v.Value); !ok || strings.HasPrefix(v.Value, "0.0.0") {
		return false
	}
	v.Value = strings.TrimLeft(v.Value, "vV")
	for _, other := range s.Versions {
		if !other.Configured {
			break
		}
		if strings.EqualFold(other.Name, v.Name) || other.Field.File == v.Field.File && other.Value == v.Value {
			other.names = append(other.names, v.names...)
			return true
		}
	}
	s.Versions = append(s.Versions, v)
	return true
}

// headerBytes is how far into a doc its header may stand.
const headerBytes = 2048

var headerLine = regexp.MustCompile("^\\*\\*((?:\\w+ ){0,2}Version)(?::\\*\\*|\\*\\*:)\\s*`?v?(\\d[\\w.+-]*\\w)")

// HeaderVersions returns the "**Version:** 1.2.3" lines at the top of a doc.
func HeaderVersions(file string, doc []byte) []*Version {
	var versions []*Version
	for line := range bytes.Lines(doc[:min(len(doc), headerBytes)]) {
		if !bytes.HasPrefix(line, []byte("**")) || !bytes.Contains(line, []byte("Version")) {
			continue
		}
		match := headerLine.FindStringSubmatch(string(line))
		if match == nil {
			continue
		}
		if parsed, ok := semver.Parse(match[2]); ok {
			versions = append(versions, &Version{
				Version: parsed, Value: match[2], Name: file + " " + match[1], scope: scopeOf(file),
				Field: &Field{File: file, Pattern: headerPattern(match[1])},
			})
		}
	}
	return versions
}

var headerPatterns sync.Map // label → *regexp.Regexp

func headerPattern(label string) *regexp.Regexp {
	if known, ok := headerPatterns.Load(label); ok {
		return known.(*regexp.Regexp)
	}
	pattern := regexp.MustCompile(`(?m)^\*\*` + label + "[:*]{3}\\s*`?v?(\\d[\\w.+-]*\\w)")
	headerPatterns.Store(label, pattern)
	return pattern
}

func releasesOf(ctx context.Context, source Source) func() ([]*Version, error) {
	return sync.OnceValues(func() ([]*Version, error) {
		// Tags belong to the whole repository, not to a directory of it.
		if source.Commit == "" || source.Repo.Dir != source.Repo.TopLevel {
			return nil, nil
		}
		tags, err := source.Repo.Tags(ctx, source.Commit)
		var releases []*Version
		for _, tag := range tags {
			if parsed, ok := semver.Parse(tag.Name); ok && parsed.Pre == "" {
				value := strings.TrimLeft(tag.Name, "vV")
				releases = append(releases, &Version{Version: parsed, Name: "release", Value: value, Tag: tag.Name, Commit: tag.Commit})
			}
		}
		slices.SortStableFunc(releases, func(a, b *Version) int { return b.Compare(a.Version) })
		return releases, err
	})
}

// VersionsFor returns the versions that a claim in a doc may speak of, the
// likeliest first. name is the package that the claim names, or "".
func (s *Set) VersionsFor(doc, name string) []*Version {
	var near []*Version
	for end := len(doc); end >= 0; {
		end = strings.LastIndexByte(doc[:end], '/')
		near = append(near, s.versionsByScope[doc[:end+1]]...)
	}
	// In a repository of many packages, the others would agree by chance.
	if named := s.versionsByName[name]; len(named) > 0 {
		return slices.Concat(named, slices.DeleteFunc(near, func(v *Version) bool {
			return slices.Contains(named, v) || len(v.names) > 0 && v.scope != named[0].scope
		}))
	}
	if name != "" && len(near) > 0 {
		return near
	}
	for _, v := range s.Versions[:min(len(s.Versions), len(near)+maxGeneral)] {
		if !strings.HasPrefix(doc, v.scope) {
			near = append(near, v)
		}
	}
	return near
}

func (s *Set) indexVersions() {
	s.versionsByScope, s.versionsByName = map[string][]*Version{}, map[string][]*Version{}
	for _, v := range s.Versions {
		s.versionsByScope[v.scope] = append(s.versionsByScope[v.scope], v)
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(v.names, strings.ToLower(v.Name))))) {
			s.versionsByName[name] = append(s.versionsByName[name], v)
		}
	}
}

// VersionsEachDoc reports whether versions are kept only in the headers of docs,
// so that a bare one is some doc's own.
func (s *Set) VersionsEachDoc() bool {
	return len(s.Versions) > 0 && path.Base(s.Versions[0].Field.File) == "README.md"
}
