package facts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/tree"
)

var (
	// uncounted names directories whose noun, in a doc, nearly always means
	// something else: "3 steps", "500 users", "12 tests".
	uncounted = english.Set(`assets bytes changes chars days details docs errors files fixtures hours images issues items
		levels libs lines locks logs messages minutes notes numbers options others pages parts points requests responses
		results runs seconds settings snapshots steps strings tests things times tokens types users utils values
		versions ways words years`)
	// decoyDirectories hold look-alikes of the real collections.
	decoyDirectories = english.Set(`test tests __tests__ testdata fixtures __fixtures__ e2e spec mocks example examples
		samples demo demos templates template archive archived legacy deprecated third_party`)
	// docDirectories hold pages about a collection, which count only if there is no other.
	docDirectories = english.Set("doc docs documentation website site wiki i18n locales translations")
	// wrappers stand between a project and its collections without being a project.
	wrappers = english.Set("src lib internal pkg app")
)

// markers are files that say what their directory is.
var markers = map[string]string{"SKILL.md": "skills", "AGENT.md": "agents"}

// leads are the hints, found by name alone, of where a noun is kept.
type leads struct {
	dirs      []string
	manifests []*manifest
	marker    string
}

func (s *Set) discoverNouns(t *tree.Tree, manifests []*manifest) {
	found := map[string]*leads{}
	leadsOf := func(noun string) *leads {
		if found[noun] == nil {
			found[noun] = &leads{}
		}
		return found[noun]
	}
	for _, dir := range t.Dirs() {
		// plugins/jvm-languages is a plugin, and holds no languages.
		if noun := nounOf(path.Base(dir)); noun != "" && (!strings.ContainsAny(path.Base(dir), "-_ ") || nounOf(path.Base(path.Dir(dir))) == "") {
			leadsOf(noun).dirs = append(leadsOf(noun).dirs, dir)
		}
	}
	for _, file := range t.Files() {
		if name := path.Base(file); markers[name] != "" {
			leadsOf(markers[name]).marker = name
		}
	}
	for _, m := range manifests {
		for noun := range m.lists {
			leadsOf(noun).manifests = append(leadsOf(noun).manifests, m)
		}
	}
	for _, configured := range s.Nouns {
		for _, spelling := range configured.Spellings {
			delete(found, strings.ToLower(spelling))
		}
	}
	for noun, l := range found {
		s.Nouns = append(s.Nouns, newNoun([]string{noun}, func() []*place { return l.places(noun, t.Listed()) }))
	}
}

// nounOf returns the plural that a directory is named for: "rules" for claude-rules.
func nounOf(name string) string {
	if name[len(name)-1]|0x20 != 's' && name != "criteria" {
		return ""
	}
	noun := strings.ToLower(name[strings.LastIndexAny(name, "-_. ")+1:])
	if noun == "subagents" {
		return "agents"
	}
	if !english.IsPlural(noun) || uncounted[noun] || strings.ContainsFunc(noun, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return ""
	}
	return noun
}

// dwarfs is how many times larger a directory among the docs must be to be the real one.
const dwarfs = 5

func (l *leads) places(noun string, files []string) []*place {
	var places, parts []*place
	for _, dir := range l.dirs {
		if p := directoryPlace(noun, dir, files); p != nil {
			places = append(places, p)
			parts = append(parts, partsOf(noun, p, files)...)
		}
	}
	for _, m := range l.manifests {
		places = append(places, m.places(noun, files)...)
	}
	places = append(places, joinShards(places, files)...)
	if l.marker != "" {
		places = append(places, markedPlaces(noun, l.marker, places, files)...)
	}
	largest := 0
	for _, p := range places {
		if !p.local && !isBelow(p.dir, docDirectories) {
			largest = max(largest, p.size())
		}
	}
	for _, p := range places {
		if isBelow(p.dir, docDirectories) && p.size() < dwarfs*largest {
			p.local, p.scope = true, p.dir
		}
	}
	return append(places, parts...)
}

// isBelow reports whether a path lies inside a directory with one of the names.
func isBelow(name string, directories map[string]bool) bool {
	for segment := range strings.SplitSeq(path.Dir(strings.TrimSuffix(name, "/")), "/") {
		if directories[strings.ToLower(segment)] {
			return true
		}
	}
	return false
}

// scopeOf returns the prefix of the project that a file or directory belongs
// to: the root's for .claude/skills and src/skills.
func scopeOf(name string) string {
	dir := path.Dir(name)
	for dir != "." && (path.Base(dir)[0] == '.' || wrappers[path.Base(dir)]) {
		dir = path.Dir(dir)
	}
	return directoryPrefix(dir)
}

func directoryPlace(noun, dir string, files []string) *place {
	readings := readingsOf(noun, dir+"/", files)
	// .agents is where agents look for their skills, not where they are.
	if len(readings) == 0 || path.Base(dir)[0] == '.' && len(Under(files, dir+"/skills/")) > 0 {
		return nil
	}
	p := &place{dir: dir + "/", scope: scopeOf(dir), readings: readings}
	// What is kept inside a member, such as a skill's scripts, is that member's own.
	_, inSkill := slices.BinarySearch(files, p.scope+"SKILL.md")
	p.local = isBelow(dir, decoyDirectories) || inSkill && p.scope != ""
	return p
}

// maxParts bounds the subdirectories that are taken for named parts.
const maxParts = 24

// partsOf offers rules/governance/ to a claim about "the governance rules".
func partsOf(noun string, whole *place, files []string) []*place {
	names := newGlob(whole.dir, "*/").Members(files)
	if whole.local || len(names) > maxParts {
		return nil
	}
	var parts []*place
	for _, name := range names {
		if readings := readingsOf(noun, whole.dir+name+"/", files); len(readings) > 0 && readings[0].Size() > 1 {
			parts = append(parts, &place{dir: whole.dir + name + "/", local: true, label: strings.ToLower(name), readings: readings[:1]})
		}
	}
	return parts
}

// joinShards adds up directories that differ in one segment, such as
// plugins/*/skills, and makes each of them local.
func joinShards(places []*place, files []string) []*place {
	type shape struct{ before, after string }
	groups := map[shape][]*place{}
	var shapes []shape
	for _, p := range places {
		if p.local || p.readings[0].Glob == nil {
			continue
		}
		at := 0
		for segment := range strings.SplitSeq(strings.TrimSuffix(p.scope, "/"), "/") {
			if segment != "" && segment[0] != '.' {
				key := shape{p.dir[:at], p.dir[at+len(segment)+1:]}
				if groups[key] == nil {
					shapes = append(shapes, key)
				}
				groups[key] = append(groups[key], p)
			}
			at += len(segment) + 1
		}
	}
	var joined []*place
	for _, key := range shapes {
		shards := groups[key]
		if len(shards) < 2 || areMirrors(shards) {
			continue
		}
		whole := &place{dir: key.before + "*/" + key.after, readings: joinReadings(key.before, key.after, shards, files)}
		for _, p := range shards {
			p.label = strings.ToLower(strings.TrimSuffix(p.dir[len(key.before):], "/"+key.after))
			p.local = p.local || 2*p.size() <= whole.size()
		}
		joined = append(joined, whole)
	}
	return joined
}

// areMirrors spots copies and translations, whose members have the same names.
func areMirrors(shards []*place) bool {
	names, largest := map[string]bool{}, 0
	for _, p := range shards {
		largest = max(largest, p.size())
		for _, member := range p.readings[0].Members {
			names[member] = true
		}
	}
	return largest > 2 && 4*len(names) < 5*largest && !slices.ContainsFunc(shards, func(p *place) bool { return 2*p.size() < largest })
}

// joinReadings counts all shards in each way that one of them is counted.
func joinReadings(before, after string, shards []*place, files []string) []*Collection {
	weights, models := map[string]int{}, map[string]*Glob{}
	for _, p := range shards {
		for i, reading := range p.readings {
			pattern := strings.TrimPrefix(reading.Glob.String(), escape(p.dir))
			if models[pattern] == nil || i == 0 {
				models[pattern] = reading.Glob
			}
			if i == 0 {
				weights[pattern] += reading.Size()
			}
		}
	}
	patterns := slices.Sorted(maps.Keys(models))
	slices.SortStableFunc(patterns, func(a, b string) int { return weights[b] - weights[a] })
	var readings []*Collection
	for _, pattern := range patterns[:min(len(patterns), maxGeneral)] {
		g := newGlob(before, "*/"+escape(after)+pattern)
		g.keeps, g.shard = models[pattern].keeps, 1+strings.Count(after, "/")
		readings = addReading(readings, g, files)
	}
	return readings
}

// markedPlaces counts marker files that no directory named for them holds.
func markedPlaces(noun, marker string, known []*place, files []string) []*place {
	g := newGlob("", "**/"+marker)
	marked := isMarked(noun)
	g.keeps = func(file string) bool {
		return marked(file) && !isBelow(path.Dir(file), decoyDirectories) && !isBelow(file, docDirectories)
	}
	readings := addReading(nil, g, files)
	if len(readings) == 0 {
		return nil
	}
	stray := 0
	for _, member := range readings[0].Members {
		if !strings.Contains(strings.ToLower(path.Dir(path.Dir(member))), noun) {
			stray++
		}
	}
	if stray == 0 || len(known) > 0 && 4*stray < readings[0].Size() {
		return nil
	}
	return []*place{{readings: readings}}
}
