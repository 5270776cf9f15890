package claim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/semver"
)

// A Version is a version that a text gives as the present one.
type Version struct {
	semver.Version
	Literal    string // as written, without its v
	Start, End int    // of Literal
	Cue        Cue
	// Name is the package that the text names beside it, in lower case, or "".
	Name string
	// Foreign is set when the sentence seems to be about something else:
	// "Node is currently 20.1".
	Foreign bool
}

// A Cue is the wording that presents a version. Cues are ordered by strength.
type Cue int

// The cues.
const (
	Bare    Cue = iota // any full version; only history can show that it is meant as the current one
	Mention            // Tool v1.2.3; Version: 1.2.3
	Current            // currently 1.2.3; 1.2.3 (latest)
	Pin                // a static badge, or an install line for this package
)

// appendVersion reads the version that has a dot after text[at], and adds it if
// it is a claim. It also returns where the run of digits and dots ends.
func (f *Finder) appendVersion(versions []Version, text []byte, at int) ([]Version, int) {
	start, end := at, at+2
	for english.IsDigit(byteAt(text, start-1)) {
		start--
	}
	for english.IsDigit(byteAt(text, end)) || byteAt(text, end) == '.' && english.IsDigit(byteAt(text, end+1)) {
		end++
	}
	lead := start
	if byteAt(text, lead-1)|0x20 == 'v' {
		lead--
	}
	if before := byteAt(text, lead-1); english.IsAlnum(before) || before == '.' {
		return versions, end
	}
	parsed, length := semver.Scan(text[start:])
	v := Version{Version: parsed, Start: start, End: start + length}
	if length == 0 || !endsVersion(text, v.End) || !f.readCue(text, lead, &v) {
		return versions, end
	}
	v.Literal = string(text[v.Start:v.End])
	return append(versions, v), end
}

// cueReach is how far a version may stand from the word that presents it.
const cueReach = 48

// dottedDigitsNear returns the offset of the digit before the dot of the version
// that a cue at text[start:end] may present, or -1.
func dottedDigitsNear(text []byte, start, end int) int {
	from, to := end, min(len(text), end+cueReach)
	// In "1.4 (current)" and "1.4 is the latest" it comes first.
	if lead := text[max(0, start-8):start]; bytes.HasSuffix(lead, []byte("(")) || string(lead) == " is the " {
		from = max(0, start-20)
	}
	for from < to {
		i := bytes.IndexByte(text[from:to], '.')
		if i < 0 {
			break
		}
		if from += i + 1; english.IsDigit(byteAt(text, from-2)) && english.IsDigit(byteAt(text, from)) {
			return from - 2
		}
	}
	return -1
}

var units = english.WordList(`percent x times ms s sec seconds minutes hours days weeks months years kb mb gb tb kib mib gib
	k m million billion stars points tokens out`)

// endsVersion tells a version from "8.5%", "1.5 GB" and the bound "1.2+".
func endsVersion(text []byte, end int) bool {
	switch b := byteAt(text, end); b {
	case '%', '+':
		return false
	case '.', '/':
		return !english.IsDigit(byteAt(text, end+1))
	case ' ':
		return !units.Has(text[end+1 : lettersEnd(text, end+1)])
	default:
		return !english.IsAlnum(b)
	}
}

var (
	currentWords = english.WordList("currently current latest newest now")
	// linkWords may stand between a cue and its version.
	linkWords = english.Set("version release is at on stable minor major published released the tag ver are we status state")
	// ownWords may lead up to a cue without naming something else.
	ownWords = english.Set(`the this our its s is are re which and as of note status version release stable minor major
		latest current currently supported only development api app cli sdk server module crate gem`)
)

// The parts that a word can play before a version.
const (
	saysCurrent = iota + 1
	links
)

// cueRoles lets one look-up dismiss the word before most numbers.
var cueRoles = func() *english.Lexicon[int] {
	roles := map[string]int{}
	for role, sets := range map[int][]map[string]bool{saysCurrent: {currentWords.Words}, links: {linkWords, projectWords}} {
		for _, set := range sets {
			for word := range set {
				roles[word] = role
			}
		}
	}
	return english.NewLexicon(roles)
}()

// readCue reads the words round a version that starts, with its v, at lead.
func (f *Finder) readCue(text []byte, lead int, v *Version) bool {
	if name, ok := f.pinned(text, lead); ok {
		v.Cue, v.Name = Pin, name
		return true
	}
	at, labelled := lead, false
	for range 6 {
		end := skipLinkBack(text, at)
		at = wordStart(text, end)
		word := text[at:end]
		role, _ := cueRoles.Find(word)
		if role == saysCurrent {
			// "now" needs its "at" or "on".
			if equalFold(word, "now") && skipLinkBack(text, lead) == end {
				return false
			}
			v.Cue = Current
			f.readSubject(text, at, v)
			return true
		}
		if f.names.Has(word) {
			v.Name = strings.ToLower(string(word))
		} else if role != links {
			at = end
			break
		}
		labelled = labelled || equalFold(word, "version") || equalFold(word, "status")
	}
	if saysCurrentAfter(text, v.End) {
		v.Cue = Current
		f.readSubject(text, lead, v)
		return true
	}
	// Without a cue, only a full version beside the project's name or a bare label counts.
	startsEntry := wordStart(text, at) == at || byteAt(text, skipForward(text, at)) == ':'
	if (v.Name != "" || labelled) && startsEntry && !continues(text, v.End) {
		v.Cue = Mention
	}
	if v.Cue == Bare && f.bare {
		start, _ := SentenceAround(text, lead, lead)
		return v.Parts >= 3 && !hasWord(text[start:lead], datingWords) && strings.IndexByte("^~>=<", byteAt(text, lead-1)) < 0
	}
	return v.Parts >= 3 && v.Cue == Mention
}

// datingWords make a version a point in the past, or a bound.
var datingWords = english.WordList(`since added introduced changed deprecated removed fixed from before after until prior
	starting requires minimum least versionadded versionchanged`)

// continues spots "1.2.3 added a flag", which tells of that release, current or not.
func continues(text []byte, end int) bool {
	next := byteAt(text, skipForward(text, end))
	return english.IsLetter(next) || next == '/'
}

// skipLinkBack also steps over the colon, bar or bracket that joins a label to its value.
func skipLinkBack(text []byte, at int) int {
	at = skipBack(text, at)
	if b := byteAt(text, at-1); b == ':' || b == '|' || b == '(' {
		return skipBack(text, at-1)
	}
	return at
}

// readSubject decides whether the clause before a cue is about this project.
func (f *Finder) readSubject(text []byte, cue int, v *Version) {
	words, _ := wordsBefore(text, skipLinkBack(text, cue), 4)
	for _, word := range words {
		switch {
		case f.names.Words[word]:
			v.Name = word
			return
		case projectWords[word]:
			return
		case !ownWords[word]:
			v.Foreign = v.Name == ""
			return
		}
	}
}

// saysCurrentAfter reads "1.2.3 (current)" and "1.2.3 is the latest release".
func saysCurrentAfter(text []byte, end int) bool {
	at := skipForward(text, end)
	if byteAt(text, at) == '(' {
		word := lettersEnd(text, at+1)
		return currentWords.Has(text[at+1:word]) && byteAt(text, word) == ')'
	}
	if !bytes.HasPrefix(text[at:], []byte("is the ")) {
		return false
	}
	at += len("is the ")
	return currentWords.Has(text[at:lettersEnd(text, at)])
}

var (
	badgeLabels  = []string{"version", "release", "latest", "stable", "npm", "pypi", "crates.io", "gem", "v"}
	pinOperators = []string{"==", "@", "#", ":", ` = "`, `": "`, " --version ", " -v "}
)

// pinned reads a badge, or an install line for one of the project's packages.
func (f *Finder) pinned(text []byte, lead int) (name string, ok bool) {
	if byteAt(text, lead-1) == '-' {
		before := text[max(0, lead-2*maxWord) : lead-1]
		i := bytes.LastIndex(before, []byte("badge/"))
		if i < 0 {
			return "", false
		}
		label := strings.ReplaceAll(strings.ToLower(string(before[i+len("badge/"):])), "--", "-")
		if f.names.Words[label] {
			return label, true
		}
		return "", slices.Contains(badgeLabels, label)
	}
	if len(f.names.Words) == 0 {
		return "", false
	}
	for _, operator := range pinOperators {
		end := lead - len(operator)
		if end <= 0 || text[lead-1] != operator[len(operator)-1] || string(text[end:lead]) != operator {
			continue
		}
		start := end
		for start > max(0, end-4*maxWord) && (english.IsAlnum(text[start-1]) || strings.IndexByte("-_./@", text[start-1]) >= 0) {
			start--
		}
		if name = f.packageIn(strings.ToLower(string(text[start:end]))); name != "" {
			return name, true
		}
	}
	return "", false
}

// packageIn finds a package's name in "owner/name" or "host/owner/name/cmd/x".
func (f *Finder) packageIn(spec string) string {
	spec, _, _ = strings.Cut(strings.TrimSuffix(spec, ".git"), "/cmd/")
	if f.names.Words[spec] {
		return spec
	}
	// "@types/name" is another package, where "owner/name" is this one's repository.
	if last := spec[strings.LastIndexByte(spec, '/')+1:]; f.names.Words[last] && !strings.HasPrefix(spec, "@") {
		return last
	}
	return ""
}
