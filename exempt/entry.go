// Package exempt reads and writes the list of findings that people have
// accepted.
//
// An entry is keyed on a path, a rule and the hash of a line's text. So it
// follows a line that moves within its file, and lapses when the line changes.
package exempt

import (
	"cmp"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/text"
)

// LineHash returns the first 16 hex digits of the SHA-256 of the line, without
// the white space at its ends.
func LineHash(line string) string { return text.LineHash([]byte(line)) }

// An Entry accepts the findings of one rule on the lines of one file that have
// the same text. An entry from [Parse] also carries the keys that this package
// does not know.
type Entry struct {
	Path       string `json:"path"`       // from the root, with forward slashes
	PatternID  string `json:"pattern_id"` // as written; see [Entry.Rule]
	LineHash   string `json:"line_hash"`
	Reason     string `json:"reason"`
	AcceptedOn string `json:"accepted_on,omitempty"` // YYYY-MM-DD, or empty
	Expires    string `json:"expires,omitempty"`     // YYYY-MM-DD, or empty for never
	Bulk       bool   `json:"bulk,omitempty"`        // accepted with all findings of its day, not on its own

	unknown string // JSON members, each after a comma
}

// Rule returns the id of the rule that the entry applies to. That is its
// PatternID, but for the ids of the older Python scanner: PF-collection-skills
// is PF-01, PF-collection-rules is PF-02, any other collection is PF-03 (each
// with or without -word), and PF-version-literal is PF-04.
func (e Entry) Rule() string {
	if e.PatternID == "PF-version-literal" {
		return "PF-04"
	}
	collection, ok := strings.CutPrefix(e.PatternID, "PF-collection-")
	if !ok {
		return e.PatternID
	}
	switch strings.TrimSuffix(collection, "-word") {
	case "skills":
		return "PF-01"
	case "rules":
		return "PF-02"
	default:
		return "PF-03"
	}
}

// Expired reports whether the date of now, in UTC, is after the expiry date.
func (e Entry) Expired(now time.Time) bool {
	return e.Expires != "" && now.UTC().Format(time.DateOnly) > e.Expires
}

// normalised undoes what differs between systems and between typists.
func (e Entry) normalised() Entry {
	if e.Path = strings.TrimSpace(e.Path); e.Path != "" {
		e.Path = path.Clean(strings.ReplaceAll(e.Path, `\`, "/"))
	}
	// JSON cannot hold other bytes, and an entry must match once it is saved.
	if !utf8.ValidString(e.Path) {
		e.Path = string([]rune(e.Path))
	}
	e.PatternID = strings.TrimSpace(e.PatternID)
	e.LineHash = strings.ToLower(strings.TrimSpace(e.LineHash))
	e.AcceptedOn = strings.TrimSpace(e.AcceptedOn)
	e.Expires = strings.TrimSpace(e.Expires)
	return e
}

type key struct{ path, rule, lineHash string }

func (e Entry) key() key { return key{e.Path, e.Rule(), e.LineHash} }

// compareEntries is the order of the file. Among entries with one key, the one
// that expires last comes first.
func compareEntries(a, b Entry) int {
	if a.Path != b.Path {
		return strings.Compare(a.Path, b.Path)
	}
	const never = "never" // sorts after every date
	return cmp.Or(
		strings.Compare(a.Rule(), b.Rule()),
		strings.Compare(a.LineHash, b.LineHash),
		strings.Compare(cmp.Or(b.Expires, never), cmp.Or(a.Expires, never)),
	)
}
