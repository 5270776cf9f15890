package claim

import (
	"path"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/markup"
)

var (
	recordDirectories = english.Set(`changelog changelogs changeset changesets changes releases releasenotes news
		plans adr adrs decisions decisionrecords rfcs proposals brainstorms archive archives archived blog posts
		postmortems retros retrospectives incidents minutes meetings history versioneddocs reports audits research
		working scratch sessions`)
	// recordNames are whole file names, less their punctuation and extension.
	recordNames = english.Set("changes history news releases whatsnew decisions done")
	// recordWords may stand anywhere in a file's name, alone or as two words.
	recordWords = english.Set(`changelog changelogs releasenotes releasenote plan adr rfc proposal postmortem
		retrospective decisionlog decisionrecord worklog devlog handoff journal rationale results
		report migration migrating upgrade upgrading`)
	datedName = lazy.Regexp(`(^|\D)20\d\d[-_./]?(0[1-9]|1[0-2])([-_./]?[0-3]\d)?(\D|$)|(^|[-_/])v?\d+\.\d+(\.\d+)?([-_/]|$)`)
)

// IsRecord reports whether a path is a record of the past: a changelog, release
// notes, a plan, a decision record, or a file named for a date or a version.
func IsRecord(name string) bool {
	name = strings.TrimSuffix(name, path.Ext(name))
	segments := strings.Split(name, "/")
	for _, directory := range segments[:len(segments)-1] {
		if recordDirectories[strings.Join(english.Words(directory), "")] {
			return true
		}
	}
	words := english.Words(segments[len(segments)-1])
	for i, word := range words {
		if recordWords[word] || recordWords[word+nth(words, i+1)] {
			return true
		}
	}
	return recordNames[strings.Join(words, "")] || (strings.Contains(name, "20") || hasDottedDigits([]byte(name))) && datedName().MatchString(name)
}

var (
	// A bare "1.2.3 Access control" numbers a section, so there a version needs its v.
	headingVersion = lazy.Regexp(`(?i)\b(v|version |release )\d+\.\d+|[a-z(\[>*]\s*\d+\.\d+\.\d+|^\W*\d+\.\d+(\.\d+)?\S*(\s*$|\s+[^a-z\s])`)
	recordHeading  = lazy.Regexp(`(?i)change ?log|release notes|(version|release|revision|change) history|what.{1,3}s new|recent (changes|updates)|^\W*history\W*$`)
	leadingVersion = lazy.Regexp(`(?i)^\W*(v|version |release )?\d+\.\d`)
	presentWords   = english.WordList("current currently")
	// recordHeadingWords spare most headings the regexp.
	recordHeadingWords = english.WordList("changelog log notes history new changes updates")
)

func (d *Doc) inRecordSection(offset int) bool {
	for heading := range d.Above(offset) {
		isRecord, known := d.recordHeadings[heading]
		if !known {
			if d.recordHeadings == nil {
				d.recordHeadings = map[*markup.Heading]bool{}
			}
			isRecord = headsRecord(heading)
			d.recordHeadings[heading] = isRecord
		}
		if isRecord {
			return true
		}
	}
	return false
}

func headsRecord(h *markup.Heading) bool {
	title := h.Title
	if hasWord(title, presentWords) {
		return false
	}
	if hasWord(title, recordHeadingWords) && recordHeading().Match(title) || hasDate(title) {
		return true
	}
	if !hasDottedDigits(title) {
		return false
	}
	// "# Tool v1.2" titles a living doc, where "## v1.2" opens a release's notes.
	if h.IsTitle && !leadingVersion().Match(title) {
		return false
	}
	return headingVersion().Match(title)
}

// IsRecord reports whether the doc is a record of the past.
func (d *Doc) IsRecord() bool {
	if d.record == nil {
		d.record = new(IsRecord(d.Path))
	}
	return *d.record
}
