package facts

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/english"
)

// A Noun is something that docs count, and every place that may hold it.
type Noun struct {
	Name      string
	Spellings []string // plurals; the first is Name
	// index is built when a claim first needs it.
	index func() *placeIndex
}

// A place is a directory or a manifest, with the ways to count it.
type place struct {
	dir string // with its trailing slash
	// scope is the prefix of the docs that it belongs to.
	scope string
	// A local place is a shard, a decoy or a part: it stands only for docs in
	// its scope, or for a claim that names its label.
	local    bool
	label    string
	readings []*Collection // the primary first
}

func (p *place) size() int { return p.readings[0].Size() }

type placeIndex struct {
	general []*place // largest first
	byScope map[string][]*place
	labels  *english.Lexicon[[]*place] // nil if no place has one
}

// maxGeneral bounds the far-off places that a claim is held against: with
// enough of them, one would agree by chance.
const maxGeneral = 3

var sharedDirectories = english.Set(".claude .github .agents .claude-plugin")

func newNoun(spellings []string, find func() []*place) *Noun {
	return &Noun{Name: spellings[0], Spellings: spellings, index: sync.OnceValue(func() *placeIndex {
		places := find()
		slices.SortStableFunc(places, func(a, b *place) int { return b.size() - a.size() })
		index := &placeIndex{byScope: map[string][]*place{}}
		byLabel := map[string][]*place{}
		for _, p := range places {
			if p.scope != "" {
				index.byScope[p.scope] = append(index.byScope[p.scope], p)
			}
			for _, reading := range p.readings {
				reading.IsPart = p.local
			}
			// A tool's own directory, such as .cursor, has docs about its own copy.
			if tool, _, _ := strings.Cut(p.dir, "/"); p.scope == "" && strings.HasPrefix(tool, ".") && !sharedDirectories[tool] {
				index.byScope[tool+"/"] = append(index.byScope[tool+"/"], p)
			}
			if p.label != "" {
				byLabel[p.label] = append(byLabel[p.label], p)
			}
			if !p.local && (len(index.general) < maxGeneral || p.scope == "") {
				index.general = append(index.general, p)
			}
		}
		if len(byLabel) > 0 {
			index.labels = english.NewLexicon(byLabel)
		}
		return index
	})}
}

// Collections returns the likeliest count of each place that stands for the
// whole repository, the largest first.
func (n *Noun) Collections() []*Collection {
	var collections []*Collection
	for _, p := range n.index().general {
		// One file in a directory with a plural name is not yet a collection.
		if c := p.readings[0]; c.Size() > 1 || c.Configured || c.IsMarked() {
			collections = append(collections, c)
		}
	}
	return collections
}

// Candidates returns the collections that a claim in a doc may speak of, the
// likeliest first. mentions are the names that stand near the claim.
func (n *Noun) Candidates(doc string, mentions iter.Seq[[]byte]) []*Collection {
	index := n.index()
	var places []*place
	if index.labels != nil {
		for name := range mentions {
			named, _ := index.labels.Find(name)
			places = append(places, named[:min(len(named), maxGeneral)]...)
		}
	}
	named := len(places)
	for dir := path.Dir(doc); dir != "."; dir = path.Dir(dir) {
		places = append(places, index.byScope[dir+"/"]...)
	}
	places = append(places, index.general...)
	// A name nearby makes a place possible, not likely.
	places = append(places[named:], places[:named]...)
	var candidates []*Collection
	for i, p := range places {
		if !slices.Contains(places[:i], p) {
			candidates = append(candidates, p.readings...)
		}
	}
	return candidates
}

// Holds reports whether a doc is one of the collection's members, or part of one.
func (c *Collection) Holds(doc string) bool {
	if c.Glob == nil || !strings.HasPrefix(doc, c.Glob.Base) {
		return false
	}
	below := doc[len(c.Glob.Base):]
	for name := below; name != "."; name = path.Dir(name) {
		if _, found := slices.BinarySearch(c.Members, name); found {
			return true
		}
		if _, found := slices.BinarySearch(c.Members, name+"/"+path.Base(c.Glob.pattern)); found {
			return true
		}
	}
	return false
}

// IsInProjectOf reports whether a doc stands above the collection, or in the
// docs of a directory above it.
func (c *Collection) IsInProjectOf(doc string) bool {
	scope := scopeOf(doc)
	for dir := path.Dir(doc); dir != "."; dir = path.Dir(dir) {
		if docDirectories[strings.ToLower(path.Base(dir))] {
			scope = scopeOf(dir)
		}
	}
	if c.Glob == nil {
		return strings.HasPrefix(c.Field.File, scope)
	}
	return strings.HasPrefix(c.Glob.Base, scope)
}

// IsMarked reports whether each member has a file that says what it is.
func (c *Collection) IsMarked() bool {
	return c.Glob != nil && markers[path.Base(c.Glob.pattern)] != ""
}
