package dupes

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/text"
)

var (
	patternHeading = regexp.MustCompile(`(?i)^#{1,4}\s*\**pattern\b\**:?\**\s*(.*)$`)
	titleSeparator = regexp.MustCompile(`\s+(--|—|–|-)\s+|:\s+`)
	findingLine    = regexp.MustCompile(`(?i)^([-*+]|#{2,5}|\d+\.)?\s*\**(finding|gap)\s*#?\d*\b`)
	fieldLine      = regexp.MustCompile("^(?:[-*+]\\s+)?[*`]*([A-Za-z_]+)[*`]*:\\**\\s*(.*)$")
)

// Parse reads findings as Markdown or as JSON, with any chatter round them.
func Parse(name string, data []byte) (*Report, error) {
	content, err := text.DecodeString(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p := &parser{report: newReport()}
	if strings.HasPrefix(strings.TrimSpace(content), "{") {
		err = p.readJSON(content)
	} else {
		for line := range strings.Lines(content) {
			p.readLine(strings.TrimRight(line, "\n"))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; give what `preflight dupes --format json` prints", name, err)
	}
	if r := p.report; len(r.Patterns)+len(r.Gaps)+len(r.GapNotes) == 0 {
		return nil, fmt.Errorf("%s has no \"## Pattern: <id> -- <title>\" section; give findings as `preflight dupes` prints them", name)
	}
	return p.report, nil
}

type parser struct {
	report  *Report
	list    *[]*Finding // of the open section
	finding *Finding
	last    *string // the field that an indented line continues
}

func (p *parser) readJSON(content string) error {
	var read Report
	if err := json.Unmarshal([]byte(content), &read); err != nil {
		return err
	}
	present := func(findings []*Finding) []*Finding {
		return slices.DeleteFunc(append([]*Finding{}, findings...), func(f *Finding) bool { return f == nil })
	}
	for _, pattern := range read.Patterns {
		if pattern != nil {
			pattern.Findings = present(pattern.Findings)
			p.report.Patterns = append(p.report.Patterns, pattern)
		}
	}
	p.report.Gaps, p.report.GapNotes = present(read.Gaps), append(p.report.GapNotes, read.GapNotes...)
	return nil
}

func (p *parser) readLine(line string) {
	trimmed := strings.TrimSpace(line)
	heading := strings.Trim(trimmed, "#*: ")
	switch {
	case patternHeading.MatchString(trimmed):
		p.openPattern(patternHeading.FindStringSubmatch(trimmed)[1])
	case trimmed != heading && strings.EqualFold(heading, gapsHeading):
		p.list, p.finding, p.last = &p.report.Gaps, nil, nil
	case trimmed == "" || strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1 || strings.HasPrefix(trimmed, ">"):
	case p.readField(trimmed):
	case findingLine.MatchString(trimmed):
		p.finding, p.last = nil, nil
	case trimmed == needsReviewer && len(p.report.Patterns) > 0:
		p.report.Patterns[len(p.report.Patterns)-1].NeedsReviewer = true
	case p.finding != nil && line != trimmed && strings.HasPrefix(trimmed, "- "):
		p.finding.Extra, p.last = append(p.finding.Extra, trimmed[2:]), nil
	case p.last != nil && strings.HasPrefix(line, "  "):
		*p.last = strings.TrimSpace(*p.last + " " + trimmed)
	case p.list == &p.report.Gaps && !strings.HasPrefix(trimmed, "_no") && trimmed[0] != '#':
		p.report.GapNotes = append(p.report.GapNotes, trimmed)
	default:
		p.last = nil
	}
}

func (p *parser) openPattern(heading string) {
	id, title := heading, ""
	if at := titleSeparator.FindStringIndex(heading); at != nil {
		id, title = heading[:at[0]], heading[at[1]:]
	}
	id = strings.Trim(id, "`* ")
	// A section that is opened twice is one, so that it has one cap.
	i := slices.IndexFunc(p.report.Patterns, func(other *Pattern) bool { return other.ID == id })
	if i < 0 {
		i, p.report.Patterns = len(p.report.Patterns), append(p.report.Patterns, &Pattern{ID: id, Title: title, Findings: []*Finding{}})
	}
	p.list, p.finding, p.last = &p.report.Patterns[i].Findings, nil, nil
}

// readField reports whether a line is a field of a finding.
func (p *parser) readField(line string) bool {
	match := fieldLine.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	i := slices.IndexFunc((&Finding{}).fields(), func(f field) bool { return strings.EqualFold(f.key, match[1]) })
	if i < 0 {
		return false
	}
	if p.list == nil {
		p.openPattern("unnamed")
	}
	// A field that comes again starts another finding, with or without its "Finding" line.
	if p.finding == nil || *p.finding.fields()[i].value != "" {
		p.finding = &Finding{}
		*p.list = append(*p.list, p.finding)
	}
	field := p.finding.fields()[i]
	if *field.value, p.last = strings.TrimSpace(match[2]), field.value; field.isCode {
		if spans := codeSpans(*field.value); len(spans) > 0 && (*field.value)[0] == '`' {
			*field.value = spans[0].text
			// A backtick inside single backticks is a slip, or a substitution: either way part of the command.
			if whole := strings.TrimSpace(match[2]); field.key == "verifier_command" && !strings.HasPrefix(whole, "``") && strings.HasSuffix(whole, "`") {
				*field.value = strings.TrimSpace(whole[1 : len(whole)-1])
			}
		}
	}
	return true
}

// A span is inline code, and where it stands with its backticks.
type span struct {
	text       string
	start, end int
}

// codeSpans returns the inline code of a line.
func codeSpans(line string) []span {
	var spans []span
	run := func(at int) int { return len(line[at:]) - len(strings.TrimLeft(line[at:], "`")) }
	open, width := -1, 0
	for at := 0; at < len(line); at++ {
		if line[at] != '`' {
			continue
		}
		n := run(at)
		if open < 0 {
			open, width = at, n
		} else if n == width {
			inner := line[open+width : at]
			if len(inner) > 2 && inner[0] == ' ' && inner[len(inner)-1] == ' ' {
				inner = inner[1 : len(inner)-1]
			}
			spans, open = append(spans, span{inner, open, at + n}), -1
		}
		at += n - 1
	}
	return spans
}
