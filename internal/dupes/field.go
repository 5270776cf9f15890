package dupes

import (
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

var (
	fieldLine = lazy.Regexp("^(?:" + bullet + ")?[*`_]*([A-Za-z][-A-Za-z_\\\\ ]*)[*`]*:(?:\\*+|__)?\\s*(.*)$")
	keyMarks  = strings.NewReplacer("_", "", "-", "", " ", "", `\`, "")
	// remark is what may follow the code of a command, and is no part of it.
	remark = lazy.Regexp(`^[.,]?(\s+(\(|--? |—|–)|$)`)
)

// fieldOf returns the index of the field that a trimmed line starts, or -1.
func fieldOf(line string) (index int, value string) {
	match := fieldLine().FindStringSubmatch(line)
	if match == nil {
		return -1, ""
	}
	key := keyMarks.Replace(match[1])
	return slices.IndexFunc((&Finding{}).fields(), func(f field) bool { return strings.EqualFold(keyMarks.Replace(f.key), key) }), match[2]
}

// readField reports whether a line is a field of a finding.
func (p *parser) readField(line string) bool {
	i, value := fieldOf(line)
	if i < 0 {
		return false
	}
	if p.list == nil {
		p.open("unnamed", "")
	}
	// A field that comes again starts another finding, with or without its "Finding" line.
	if p.finding == nil || *p.finding.fields()[i].value != "" {
		p.finding = &Finding{}
		*p.list = append(*p.list, p.finding)
	}
	switch field := p.finding.fields()[i]; {
	case field.value == &p.finding.Command:
		*field.value = p.command(value)
	case field.isCode:
		*field.value = placeIn(p.codeValue(value))
	default:
		*field.value = strings.TrimSpace(p.continued(value) + " " + strings.Join(p.block(), " "))
	}
	return true
}

// upcoming returns the index of the next line that is not blank, and that line trimmed.
func (p *parser) upcoming() (int, string) {
	for i := p.next; i < len(p.lines); i++ {
		if line := strings.TrimSpace(p.lines[i]); line != "" {
			return i, line
		}
	}
	return len(p.lines), ""
}

func (p *parser) fieldFollows() bool {
	_, line := p.upcoming()
	i, _ := fieldOf(line)
	return i >= 0
}

// startsPart reports whether a trimmed line starts a field, a finding or a section.
func startsPart(line string) bool {
	i, _ := fieldOf(line)
	return i >= 0 || findingLine().MatchString(line) || patternHeading().MatchString(line) || strings.HasPrefix(line, "## ")
}

// continued adds to a value the indented lines that it was wrapped onto.
func (p *parser) continued(value string) string {
	for {
		i, line := p.upcoming()
		if line == "" || indentOf(p.lines[i]) == 0 || startsPart(line) || isFence(line) || bulletLine().MatchString(line) {
			return value
		}
		value, p.next = strings.TrimSpace(value+" "+line), i+1
	}
}

// block reads the fenced lines that follow, if any do. A fence round the whole
// reply, or round the next finding, is not one.
func (p *parser) block() []string {
	start, line := p.upcoming()
	if !isFence(line) {
		return nil
	}
	var lines []string
	for i := start + 1; i < len(p.lines); i++ {
		switch line := strings.TrimSpace(p.lines[i]); {
		case isFence(line):
			p.next = i + 1
			return lines
		case startsPart(line):
			return nil
		case line != "":
			lines = append(lines, line)
		}
	}
	return nil
}

// codeValue leaves out the lines below a value that is whole: they are remarks.
func (p *parser) codeValue(value string) string {
	if value == "" || strings.HasSuffix(value, `\`) || value[0] == '`' && len(codeSpans(value)) == 0 {
		return p.continued(value)
	}
	return value
}

func (p *parser) command(value string) string {
	if isFence(value) {
		p.next--
		p.lines[p.next], value = value, ""
	}
	if value == "" {
		if lines := p.block(); lines != nil {
			return joinCommands(lines)
		}
	}
	value = p.codeValue(value)
	if spans := codeSpans(value); len(spans) > 0 && spans[0].start == 0 {
		// A backtick inside single backticks is a slip, or a substitution: either way part of the command.
		if !strings.HasPrefix(value, "``") && strings.HasSuffix(value, "`") && !remark().MatchString(value[spans[0].end:]) {
			value = strings.TrimSpace(value[1 : len(value)-1])
		} else {
			value = spans[0].text
		}
	}
	return strings.TrimPrefix(value, "$ ")
}

// joinCommands puts the lines of a script on one line. After a prompt, the other lines are output.
func joinCommands(lines []string) string {
	var out strings.Builder
	prompted, separator := strings.HasPrefix(lines[0], "$ "), ""
	for _, line := range lines {
		line, hasPrompt := strings.CutPrefix(line, "$ ")
		if strings.HasPrefix(line, "#") || prompted && !hasPrompt && separator != " " {
			continue
		}
		line, wraps := strings.CutSuffix(line, `\`)
		out.WriteString(separator + strings.TrimSpace(line))
		if separator = "; "; wraps || strings.HasSuffix(line, "|") || strings.HasSuffix(line, "&&") {
			separator = " "
		}
	}
	return out.String()
}

// placeIn takes the marks off a cited place. The line may stand outside the code, as in `a.go`:12.
func placeIn(value string) string {
	value = strings.Trim(value, "*")
	spans := codeSpans(value)
	if len(spans) == 0 {
		return value
	}
	if _, _, ok := parsePlace(spans[0].text); ok {
		return spans[0].text
	}
	return strings.ReplaceAll(value, "`", "")
}
