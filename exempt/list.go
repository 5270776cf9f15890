package exempt

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// A List is the content of an exemption file. The zero List is empty. Several
// goroutines may read one, while none changes it.
type List struct {
	entries map[key][]Entry // each in file order, and never empty

	// The file's other JSON members: each with a comma after it if it stands
	// before the entries, and before it if it stands after.
	before, after string
}

// Entries returns a copy of the entries, sorted by path, rule and line hash.
func (l *List) Entries() []Entry {
	all := make([]Entry, 0, len(l.entries))
	groups := slices.Collect(maps.Values(l.entries))
	slices.SortFunc(groups, func(a, b []Entry) int { return compareEntries(a[0], b[0]) })
	for _, group := range groups {
		all = append(all, group...)
	}
	return all
}

// Find returns the entry for a finding, expired or not. Of several, it returns
// the one that expires last.
func (l *List) Find(path, rule, lineHash string) (Entry, bool) {
	if len(l.entries) == 0 {
		return Entry{}, false
	}
	group, ok := l.entries[Entry{Path: path, PatternID: rule, LineHash: lineHash}.normalised().key()]
	if !ok {
		return Entry{}, false
	}
	return group[0], true
}

// Add puts each entry in place of those with its path, rule and line hash, and
// keeps the unknown keys of the one that [List.Find] returned. It does not
// check entries: give each what [Parse] requires.
func (l *List) Add(entries ...Entry) {
	if l.entries == nil {
		l.entries = make(map[key][]Entry, len(entries))
	}
	for _, e := range entries {
		e = e.normalised()
		if old, ok := l.entries[e.key()]; ok && e.unknown == "" {
			e.unknown = old[0].unknown
		}
		l.entries[e.key()] = []Entry{e}
	}
}

// Remove deletes the entries for which drop is true, and returns them sorted.
func (l *List) Remove(drop func(Entry) bool) []Entry {
	var kept, removed []Entry
	for _, e := range l.Entries() {
		if drop(e) {
			removed = append(removed, e)
		} else {
			kept = append(kept, e)
		}
	}
	l.fill(kept)
	return removed
}

// fill replaces the entries, and keeps those that share a key.
func (l *List) fill(entries []Entry) {
	l.entries = make(map[key][]Entry, len(entries))
	for _, e := range entries {
		l.entries[e.key()] = append(l.entries[e.key()], e)
	}
	for _, group := range l.entries {
		slices.SortStableFunc(group, compareEntries)
	}
}

// Marshal returns the list as a file: UTF-8, sorted, and the same bytes on
// every system and every day.
func (l *List) Marshal() []byte {
	// Neither call can fail: an Entry is strings and a bool, and the unknown
	// members were valid JSON when they were read.
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	compact.WriteString("{" + l.before + `"exemptions":[`)
	for i, e := range l.Entries() {
		if i > 0 {
			compact.WriteByte(',')
		}
		_ = encoder.Encode(e)
		compact.Truncate(compact.Len() - len("}\n"))
		compact.WriteString(e.unknown + "}")
	}
	compact.WriteString("]" + l.after + "}\n")
	_ = json.Indent(&indented, compact.Bytes(), "", "  ")
	return indented.Bytes()
}
