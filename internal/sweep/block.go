package sweep

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/lazy"
)

// A block is a heading of a reply, its labelled lines, and its paragraph.
type block struct {
	kind, title string // kind is finding, dismissed or debate
	line        int
	fields      map[string]string
	body        string
}

type blockSyntax struct{ heading, field, closing, remark, bareLabel *regexp.Regexp }

var syntaxOfBlocks = sync.OnceValue(func() blockSyntax {
	return blockSyntax{
		heading:   regexp.MustCompile(`(?i)^\s*(?:#+\s*\**|\*\*|)(?:\d+[.)]\s*)?(finding|dismiss(?:ed|al)?|debate)(?:\s*#?[ABC]?-?\d+)?\**\s*(?:[:.–—-]\**\s*(.*)|\**\s*)$`),
		field:     regexp.MustCompile(`(?i)^\s*(?:[-*+•]\s*)?[*_` + "`" + `]*(tool|rule[ _-]?id|rule|level|severity|location|fingerprint|rubric|fix|position)[*_` + "`" + `]*\s*:(?:\*\*)?\s*(.*)$`),
		closing:   regexp.MustCompile(`(?i)^\s*(?:#{1,3} |(?:-{3,}|\*{3,})\s*$|\W*(?:files (?:I )?read|no (?:other )?findings)\b)`),
		bareLabel: regexp.MustCompile(`(?i)^[-*>\s]*(?:quote|evidence)\**:[*\s]*$`),
		remark:    regexp.MustCompile(`\s+#\s.*$`),
	}
})

var fieldNames = strings.NewReplacer(" ", "", "_", "", "-", "", "severity", "level")

// readBlocks splits a reply into blocks, and leaves out the chatter round them.
func readBlocks(reply string) []*block { return scanBlocks(reply).blocks }

// A blockScan reads a reply line by line.
type blockScan struct {
	blocks []*block
	// stray is the first labelled line that no block holds. A finding whose
	// heading was not understood must not vanish into the one before it.
	stray int
	// chatter is the lines outside any block.
	chatter []string

	open    *block
	body    []string
	fence   string // one that opened inside the open block
	inQuote bool   // from a bare "Quote:" to the end of the line or fence under it
}

func scanBlocks(reply string) *blockScan {
	syntax, s := syntaxOfBlocks(), &blockScan{}
	lines := strings.Split(strings.NewReplacer("\u00a0", " ", "\r\n", "\n").Replace(reply), "\n")
	for i, line := range lines {
		heading, field := syntax.heading.FindStringSubmatch(line), syntax.field.FindStringSubmatch(line)
		next := lines[i+1 : min(len(lines), i+3)]
		switch {
		case heading != nil && (!s.inQuote && strings.HasPrefix(strings.TrimSpace(line), "#") || slices.ContainsFunc(next, syntax.field.MatchString)):
			s.closeBlock()
			kind := strings.ToLower(heading[1])
			if strings.HasPrefix(kind, "dismiss") {
				kind = "dismissed"
			}
			s.open = &block{kind: kind, title: strings.Trim(heading[2], "*# "), line: i + 1, fields: map[string]string{}}
			s.blocks = append(s.blocks, s.open)
		case s.inQuote:
			s.write(line)
		case field != nil:
			s.readField(i+1, field)
		case s.open != nil && s.fence == "" && syntax.closing.MatchString(line) && !slices.ContainsFunc(next, labelled().MatchString):
			s.closeBlock()
			s.write(line)
		default:
			s.write(line)
		}
	}
	s.closeBlock()
	return s
}

func (s *blockScan) readField(number int, field []string) {
	name, value := strings.ToLower(field[1]), syntaxOfBlocks().remark.ReplaceAllString(field[2], "")
	if s.open != nil && s.open.take(name, value) {
		return
	}
	_, isPlace := cite.Parse(strings.Trim(value, "* "))
	isLevel := s.open == nil && levelWords[firstWord(value)] != "" && (name == "level" || name == "severity")
	if s.stray == 0 && (name == "location" && isPlace || fieldNames.Replace(name) == "ruleid" && !strings.HasPrefix(value, "<") || isLevel) {
		s.stray = number
	}
	s.write(field[0])
}

func (s *blockScan) write(line string) {
	if s.open == nil {
		s.chatter = append(s.chatter, line)
		return
	}
	s.body = append(s.body, line)
	switch mark := fenceOf(line); {
	case strings.TrimSpace(line) == "":
	case s.fence == "" && mark != "":
		s.fence = mark
	case s.fence != "" && strings.HasPrefix(mark, s.fence):
		s.fence, s.inQuote = "", false
	case s.fence == "":
		s.inQuote = syntaxOfBlocks().bareLabel.MatchString(line)
	}
}

// fenceOf returns the marks with which a line opens or closes a fence.
func fenceOf(line string) string {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "`~")
	if len(line)-len(rest) < 3 || strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

func (s *blockScan) closeBlock() {
	if s.open != nil {
		// An unmatched fence is the end of one that a model put round the whole block.
		s.open.body = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(strings.Join(s.body, "\n")), s.fence))
	}
	s.open, s.body, s.fence, s.inQuote = nil, nil, "", false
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

var labelled = lazy.Regexp(`(?im)(?:^[-*>\s]*|\s\**)(quote|evidence|impact|recommendation|reason)\**:\**`)

// part returns what follows a label such as "Impact:" in a paragraph, up to the next label.
func part(body, label string) string {
	found := labelled().FindAllStringSubmatchIndex(body, -1)
	for i, at := range found {
		if !strings.EqualFold(body[at[2]:at[3]], label) {
			continue
		}
		// A quote may itself hold a word such as "reason:".
		ticks, counted := 0, at[1]
		for _, next := range found[i+1:] {
			ticks, counted = ticks+strings.Count(body[counted:next[0]], "`"), next[0]
			if ticks%2 == 0 {
				return strings.TrimSpace(body[at[1]:next[0]])
			}
		}
		return strings.TrimSpace(body[at[1]:])
	}
	return ""
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
