package claim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/prefilter"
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
	Mention Cue = iota + 1 // Tool v1.2.3; Version: 1.2.3
	Current                // currently 1.2.3; 1.2.3 (latest)
	Pin                    // a static badge, or an install line for this package
)

// A VersionFinder finds versions that are said to be current. It is safe for
// concurrent use.
type VersionFinder struct {
	names map[string]bool
}

var dottedDigits = prefilter.New([]prefilter.Pattern{prefilter.Classes("0123456789", ".", "0123456789")})

// NewVersionFinder takes the names of the project's packages, in lower case.
func NewVersionFinder(names map[string]bool) *VersionFinder { return &VersionFinder{names} }

// Find returns the version claims in a text, in order.
func (f *VersionFinder) Find(text []byte) []Version {
	var versions []Version
	done := 0
	dottedDigits.Each(text, func(_, start int) {
		if start < done {
			return
		}
		for start > done && english.IsDigit(text[start-1]) {
			start--
		}
		parsed, length := semver.Scan(text[start:])
		done = start + max(length, 1)
		for english.IsDigit(byteAt(text, done)) {
			done++
		}
		lead := start
		if byteAt(text, lead-1)|0x20 == 'v' {
			lead--
		}
		if before := byteAt(text, lead-1); length == 0 || english.IsAlnum(before) || before == '.' || !endsVersion(text, start+length) {
			return
		}
		v := Version{Version: parsed, Start: start, End: start + length}
		if f.readCue(text, lead, &v) {
			v.Literal = string(text[v.Start:v.End])
			versions = append(versions, v)
		}
	})
	return versions
}

var units = english.Set(`percent x times ms s sec seconds minutes hours days weeks months years kb mb gb tb kib mib gib
	k m million billion stars points tokens out`)

// endsVersion tells a version from "8.5%", "1.5 GB" and the bound "1.2+".
func endsVersion(text []byte, end int) bool {
	switch b := byteAt(text, end); b {
	case '%', '+':
		return false
	case '.', '/':
		return !english.IsDigit(byteAt(text, end+1))
	case ' ':
		return !isIn(units, text[end+1:lettersEnd(text, end+1)])
	default:
		return !english.IsAlnum(b)
	}
}

var (
	currentWords = english.Set("currently current latest newest now")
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
var cueRoles = func() map[string]int {
	roles := map[string]int{}
	for role, sets := range map[int][]map[string]bool{saysCurrent: {currentWords}, links: {linkWords, projectWords}} {
		for _, set := range sets {
			for word := range set {
				roles[word] = role
			}
		}
	}
	return roles
}()

// readCue reads the words round a version that starts, with its v, at lead.
func (f *VersionFinder) readCue(text []byte, lead int, v *Version) bool {
	if name, ok := f.pinned(text, lead); ok {
		v.Cue, v.Name = Pin, name
		return true
	}
	at, labelled := lead, false
	for range 6 {
		end := skipLinkBack(text, at)
		at = wordStart(text, end)
		word := text[at:end]
		role, _ := lookUp(cueRoles, word)
		if role == saysCurrent {
			// "now" needs its "at" or "on".
			if equalFold(word, "now") && skipLinkBack(text, lead) == end {
				return false
			}
			v.Cue = Current
			f.readSubject(text, at, v)
			return true
		}
		if name := f.nameOf(word); name != "" {
			v.Name = name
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
	startsEntry := wordStart(text, at) == at
	v.Cue = Mention
	return v.Parts >= 3 && (v.Name != "" || labelled) && startsEntry && !continues(text, v.End)
}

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

func (f *VersionFinder) nameOf(word []byte) string {
	var buffer [maxWord + 4]byte
	lower := buffer[:0]
	for _, b := range word {
		if english.IsLetter(b) {
			b |= 0x20
		}
		lower = append(lower, b)
	}
	if f.names[string(lower)] {
		return string(lower)
	}
	return ""
}

// readSubject decides whether the clause before a cue is about this project.
func (f *VersionFinder) readSubject(text []byte, cue int, v *Version) {
	words, _ := wordsBefore(text, skipLinkBack(text, cue), 4)
	for _, word := range words {
		switch {
		case f.names[word]:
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
		return isIn(currentWords, text[at+1:word]) && byteAt(text, word) == ')'
	}
	if !bytes.HasPrefix(text[at:], []byte("is the ")) {
		return false
	}
	at += len("is the ")
	return isIn(currentWords, text[at:lettersEnd(text, at)])
}

var (
	badgeLabels  = []string{"version", "release", "latest", "stable", "npm", "pypi", "crates.io", "gem", "v"}
	pinOperators = []string{"==", "@", "#", ":", ` = "`, `": "`, `": "^`, " --version ", " -v "}
)

// pinned reads a badge, or an install line for one of the project's packages.
func (f *VersionFinder) pinned(text []byte, lead int) (name string, ok bool) {
	if byteAt(text, lead-1) == '-' {
		before := text[max(0, lead-2*maxWord) : lead-1]
		i := bytes.LastIndex(before, []byte("badge/"))
		if i < 0 {
			return "", false
		}
		label := strings.ReplaceAll(strings.ToLower(string(before[i+len("badge/"):])), "--", "-")
		if f.names[label] {
			return label, true
		}
		return "", slices.Contains(badgeLabels, label)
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
func (f *VersionFinder) packageIn(spec string) string {
	spec, _, _ = strings.Cut(strings.TrimSuffix(spec, ".git"), "/cmd/")
	if f.names[spec] {
		return spec
	}
	// "@types/name" is another package, where "owner/name" is this one's repository.
	if last := spec[strings.LastIndexByte(spec, '/')+1:]; f.names[last] && !strings.HasPrefix(spec, "@") {
		return last
	}
	return ""
}
