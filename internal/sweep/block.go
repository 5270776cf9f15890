package sweep

import (
	"regexp"
	"strings"
	"sync"
)

// A block is a heading of a reply, its labelled lines, and its paragraph.
type block struct {
	kind, title string // kind is finding, dismissed or debate
	line        int
	fields      map[string]string
	body        string
}

type blockSyntax struct{ heading, field, closing, remark *regexp.Regexp }

var syntaxOfBlocks = sync.OnceValue(func() blockSyntax {
	return blockSyntax{
		heading: regexp.MustCompile(`(?i)^\s*(?:#+\s*\**|\*\*|)(?:\d+[.)]\s*)?(finding|dismiss(?:ed|al)?|debate)(?:\s*#?[ABC]?-?\d+)?\**\s*(?:[:.–—-]\**\s*(.*)|\**\s*)$`),
		field:   regexp.MustCompile(`(?i)^\s*(?:[-*+•]\s*)?[*_` + "`" + `]*(tool|rule[ _-]?id|rule|level|severity|location|fingerprint|rubric|fix|position)[*_` + "`" + `]*\s*:(?:\*\*)?\s*(.*)$`),
		closing: regexp.MustCompile(`(?i)^\s*(?:#{1,3} |(?:-{3,}|\*{3,})\s*$|\W*files (?:I )?read\b)`),
		remark:  regexp.MustCompile(`\s+#\s.*$`),
	}
})

var fieldNames = strings.NewReplacer(" ", "", "_", "", "-", "", "severity", "level")

// readBlocks splits a reply into blocks, and leaves out the chatter round them.
func readBlocks(reply string) []*block {
	syntax := syntaxOfBlocks()
	var (
		blocks  []*block
		open    *block
		body    strings.Builder
		inFence bool // one that opened inside the open block
	)
	closeBlock := func() {
		if open != nil {
			open.body = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(body.String()), unmatchedFence(inFence)))
		}
		body.Reset()
		open, inFence = nil, false
	}
	lines := strings.Split(strings.ReplaceAll(reply, "\u00a0", " "), "\n")
	for i, line := range lines {
		heading, field := syntax.heading.FindStringSubmatch(line), syntax.field.FindStringSubmatch(line)
		switch {
		case heading != nil && (strings.ContainsAny(line[:min(len(line), 4)], "#") || opensFields(lines[i+1:])):
			closeBlock()
			kind := strings.ToLower(heading[1])
			if strings.HasPrefix(kind, "dismiss") {
				kind = "dismissed"
			}
			open = &block{kind: kind, title: strings.Trim(heading[2], "*# "), line: i + 1, fields: map[string]string{}}
			blocks = append(blocks, open)
		case open == nil:
		case field != nil && open.take(field[1], syntax.remark.ReplaceAllString(field[2], "")):
		case !inFence && syntax.closing.MatchString(line):
			closeBlock()
		default:
			if strings.HasPrefix(strings.TrimSpace(line), "```") && strings.Count(line, "```") == 1 {
				inFence = !inFence
			}
			body.WriteString(line + "\n")
		}
	}
	closeBlock()
	return blocks
}

// unmatchedFence is the end of a fence that a model put round a whole block.
func unmatchedFence(inFence bool) string {
	if inFence {
		return "```"
	}
	return ""
}

func opensFields(lines []string) bool {
	for _, line := range lines[:min(len(lines), 2)] {
		if syntaxOfBlocks().field.MatchString(line) {
			return true
		}
	}
	return false
}

// take sets a field, unless the block has it: then the line is prose.
func (b *block) take(name, value string) bool {
	if name = fieldNames.Replace(strings.ToLower(name)); name == "rule" {
		name = "ruleid"
	}
	if _, taken := b.fields[name]; taken {
		return false
	}
	if b.fields[name] = strings.Trim(value, " \t*"); name != "location" {
		b.fields[name] = strings.Trim(b.fields[name], "`\"'")
	}
	return true
}

var labelled = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^[-*>\s]*|\s\**)(quote|evidence|impact|recommendation|reason)\**:\**`)
})

// part returns what follows a label such as "Impact:" in a paragraph, up to the next label.
func part(body, label string) string {
	found := labelled().FindAllStringSubmatchIndex(body, -1)
	for i, at := range found {
		if !strings.EqualFold(body[at[2]:at[3]], label) {
			continue
		}
		// A quote may itself hold a word such as "reason:".
		for _, next := range found[i+1:] {
			if strings.Count(body[at[1]:next[0]], "`")%2 == 0 {
				return strings.TrimSpace(body[at[1]:next[0]])
			}
		}
		return strings.TrimSpace(body[at[1]:])
	}
	return ""
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
