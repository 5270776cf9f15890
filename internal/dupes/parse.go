package dupes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

var (
	patternHeading = lazy.Regexp(`(?i)^(?:#{1,4}\s*\**|\*\*)pattern\b(?:\s+\d+\**:\**\s+(\S+\s+(?:--|—|–)\s.*)|\**:?\**\s*(.*))$`)
	titleSeparator = lazy.Regexp(`\s+(--|—|–|-)\s+|:\s+`)
	findingLine    = lazy.Regexp(`(?i)^(?:` + bullet + `|#{2,5}\s*)?\**(?:finding|gap)(?:\s*#?\d+\b|\**:|\**$)[*:.\s]*(.*)$`)
	jsonStart      = lazy.Regexp(`(?m)^\s*\{\s*"(patterns|gaps)"`)
	unverifiedLine = lazy.Regexp("^> (.*?): `+ ?(.*?) ?`+ and `+ ?(.*?) ?`+: (.*)$")
	citedPlace     = lazy.Regexp(`\w\.\w+:\d+`)
	escapedMark    = lazy.Regexp(`\\([[:punct:]])`)
)

// Parse reads findings as Markdown or as JSON, with any chatter round them.
func Parse(name string, data []byte) (*Report, error) {
	content, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	p := &parser{report: newReport()}
	isJSON := strings.HasPrefix(strings.TrimSpace(content), "{")
	if !isJSON {
		p.readMarkdown(content)
	}
	if at := jsonStart().FindStringIndex(content); !isJSON && at != nil && len(p.report.Patterns) == 0 {
		content, isJSON = content[at[0]:], true
	}
	if isJSON {
		if err := p.readJSON(content); err != nil {
			return nil, fmt.Errorf("%s: %w; give what `preflight dupes --format json` prints", name, err)
		}
	}
	if r := p.report; len(r.Patterns)+len(r.Gaps)+len(r.GapNotes) == 0 {
		return nil, fmt.Errorf("%s has no \"## Pattern: <id> -- <title>\" section; give findings as `preflight dupes` prints them", name)
	}
	for _, u := range p.unread {
		if len(u.pattern.Findings) == 0 {
			return nil, fmt.Errorf(`%s:%d: this cites a place, but pattern %s has no finding; write each with "- file_a:" and the other fields, or write %s`,
				name, u.line, u.pattern.ID, noFindings)
		}
	}
	return p.report, nil
}

type parser struct {
	report  *Report
	lines   []string
	next    int         // the index of the line after the one being read
	pattern *Pattern    // the open one, unless it says that it has no findings
	list    *[]*Finding // of the open section
	finding *Finding
	unread  []unread
}

// unread is a line under a pattern that cites a place in no known form. A
// table of findings must not read as clean.
type unread struct {
	pattern *Pattern
	line    int
}

func (p *parser) readJSON(content string) error {
	var read Report
	if err := json.NewDecoder(strings.NewReader(content)).Decode(&read); err != nil {
		return err
	}
	present := func(findings []*Finding) []*Finding {
		return slices.DeleteFunc(append([]*Finding{}, findings...), func(f *Finding) bool { return f == nil })
	}
	for _, pattern := range read.Patterns {
		if pattern != nil {
			p.open(pattern.ID, pattern.Title)
			p.pattern.NeedsReviewer, *p.list = pattern.NeedsReviewer, append(*p.list, present(pattern.Findings)...)
		}
	}
	p.report.Gaps, p.report.GapNotes = present(read.Gaps), append(p.report.GapNotes, read.GapNotes...)
	p.report.Unverified = append(p.report.Unverified, slices.DeleteFunc(read.Unverified, func(u Unverified) bool { return u.Finding == nil })...)
	return nil
}

func (p *parser) readMarkdown(content string) {
	for p.lines = strings.Split(content, "\n"); p.next < len(p.lines); {
		p.next++
		p.readLine(p.lines[p.next-1])
	}
}

func (p *parser) readLine(line string) {
	trimmed := strings.TrimSpace(line)
	heading, inGaps := strings.Trim(trimmed, "#*: "), p.list == &p.report.Gaps
	switch {
	case patternHeading().MatchString(trimmed):
		match := patternHeading().FindStringSubmatch(trimmed)
		p.openHeading(cmp.Or(match[1], match[2]))
	case trimmed != heading && strings.EqualFold(heading, gapsHeading):
		p.pattern, p.list, p.finding = nil, &p.report.Gaps, nil
	case p.list == nil && unverifiedLine().MatchString(trimmed):
		match := unverifiedLine().FindStringSubmatch(trimmed)
		p.report.Unverified = append(p.report.Unverified, Unverified{
			escapedMark().ReplaceAllString(match[1], "$1"), &Finding{FileA: match[2], FileB: match[3]}, escapedMark().ReplaceAllString(match[4], "$1"),
		})
	case trimmed == "" || isFence(trimmed) || ruleLine().MatchString(trimmed) || trimmed[0] == '>':
	case p.readField(trimmed):
	case findingLine().MatchString(trimmed):
		p.finding = nil
		if rest := findingLine().FindStringSubmatch(trimmed)[1]; rest != "" && !p.readField(rest) && !p.fieldFollows() {
			p.readProse(trimmed)
		}
	case strings.HasPrefix(trimmed, "## "):
		p.pattern, p.finding = nil, nil
		if inGaps {
			p.list = nil
		}
	case trimmed == needsReviewer && p.pattern != nil:
		p.pattern.NeedsReviewer = true
	case strings.HasPrefix(strings.ToLower(strings.TrimLeft(trimmed, "-_* ")), "no findings"):
		p.pattern = nil
	case p.finding != nil && indentOf(line) > 0 && bulletLine().MatchString(trimmed):
		p.finding.Extra = append(p.finding.Extra, p.continued(bulletLine().ReplaceAllString(trimmed, "")))
	case !strings.HasPrefix(trimmed, "_no") && trimmed[0] != '#':
		p.readProse(trimmed)
	}
}

func (p *parser) readProse(line string) {
	if p.list == &p.report.Gaps {
		p.report.GapNotes = append(p.report.GapNotes, line)
	} else if p.pattern != nil && citedPlace().MatchString(line) {
		p.unread = append(p.unread, unread{p.pattern, p.next})
	}
}

func (p *parser) openHeading(heading string) {
	id, title := heading, ""
	if at := titleSeparator().FindStringIndex(heading); at != nil {
		id, title = heading[:at[0]], heading[at[1]:]
	}
	if strings.Count(title, "**") == 1 {
		title = strings.TrimSuffix(title, "**")
	}
	p.open(strings.Trim(id, "`* "), title)
}

// open takes a pattern that comes twice as one, so that it has one cap.
func (p *parser) open(id, title string) {
	i := slices.IndexFunc(p.report.Patterns, func(other *Pattern) bool { return other.ID == id })
	if i < 0 {
		i, p.report.Patterns = len(p.report.Patterns), append(p.report.Patterns, &Pattern{ID: id, Title: title, Findings: []*Finding{}})
	}
	p.pattern, p.list, p.finding = p.report.Patterns[i], &p.report.Patterns[i].Findings, nil
}
