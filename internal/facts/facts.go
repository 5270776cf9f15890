// Package facts finds what a repository holds: its collections and its
// versions. A fact has a definition, found once, and a value in any tree.
package facts

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// A Set is the facts of one tree. It is safe for concurrent use.
type Set struct {
	Nouns    []*Noun    // by name
	Versions []*Version // configured first, then by depth
	// Names are what the project and its packages are called, in lower case.
	Names map[string]bool
	// Releases returns the release tags, newest first. It asks git only when called.
	Releases func() ([]*Version, error)

	versionsByScope, versionsByName map[string][]*Version
}

// A Collection is one way to count a noun.
type Collection struct {
	// Exactly one of Glob and Field is set.
	Glob  *Glob
	Field *Field

	Members    []string
	Configured bool
	// Primary marks the likeliest way to count its directory.
	Primary bool
	// IsPart marks a shard or a part, which is offered only to a claim that names it or stands in it.
	IsPart bool
}

// Size returns the number of members.
func (c *Collection) Size() int { return len(c.Members) }

// Source names the collection in a message.
func (c *Collection) Source() string {
	if c.Glob != nil {
		return c.Glob.directory()
	}
	return c.Field.String()
}

// Definition says exactly what is counted.
func (c *Collection) Definition() string {
	if c.Glob != nil {
		return c.Glob.String()
	}
	return c.Field.String()
}

// Source is where facts are read from.
type Source struct {
	Tree   *tree.Tree
	Config *config.Config
	// Repo and Commit give the release tags; without them there are none.
	Repo   *git.Repo
	Commit string
	// Lenient drops a configured fact that this tree lacks, as an older one may.
	Lenient bool
}

// Load reads the configured facts and discovers the rest.
func Load(ctx context.Context, source Source) (*Set, error) {
	s := &Set{Names: map[string]bool{}, Releases: func() ([]*Version, error) { return nil, nil }}
	if err := s.configure(source); err != nil {
		return nil, err
	}
	manifests := readManifests(source.Tree)
	for _, m := range manifests {
		for _, name := range m.names {
			s.Names[name] = true
		}
	}
	if source.Config.Discovers() {
		s.discoverNouns(source.Tree, manifests)
		s.discoverVersions(source.Tree, manifests)
		s.Releases = releasesOf(ctx, source)
	}
	s.indexVersions()
	slices.SortFunc(s.Nouns, func(a, b *Noun) int { return strings.Compare(a.Name, b.Name) })
	return s, nil
}

// readText returns up to limit bytes of a file, decoded, with LF line ends.
func readText(t *tree.Tree, name string, limit int64) (string, error) {
	raw, err := t.ReadInto(name, nil, limit-1)
	if err != nil {
		return "", err
	}
	return text.DecodeString(raw)
}

// commonest returns the key with the highest count, and that count.
func commonest(counts map[string]int) (key string, count int) {
	for _, candidate := range slices.Sorted(maps.Keys(counts)) {
		if counts[candidate] > count {
			key, count = candidate, counts[candidate]
		}
	}
	return key, count
}
