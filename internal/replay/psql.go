package replay

import (
	"slices"
	"strings"
)

// maxVariableBytes keeps variables that are built from each other from doubling
// without end. A longer value counts as unknown.
const maxVariableBytes = 1 << 16

// psqlState is what psql keeps for itself while it reads a script.
type psqlState struct {
	variables  map[string]string
	conditions int // open \if commands
}

// command reads a backslash command.
func (s *splitter) command(backslash token) {
	if strings.HasPrefix(s.src[s.at:], ";") { // ends a statement without sending it
		s.flush(backslash.start)
		return
	}
	line := s.restOfLine()
	name := line[:span(line, isAlnum)]
	arguments := line[len(name):]
	if before, _, found := strings.Cut(arguments, ` \\`); found && strings.Count(before, "'")%2 == 0 { // SQL follows
		s.at -= len(arguments) - len(before) - len(` \\`)
		arguments = before
	}

	switch name {
	case "g", "gx", "gdesc", "watch", "crosstabview":
		s.flush(backslash.start)
	case "gset":
		for _, t := range s.tokens {
			delete(s.psql.variables, t.text)
		}
		s.flush(backslash.start)
	case "gexec":
		s.flush(backslash.start)
		if n := len(s.statements); n > 0 && s.statements[n-1].sql != "" {
			s.statements[n-1].role = generator
		}
	case "r", "reset":
		s.discard()
	case "i", "ir", "include", "include_relative":
		s.note(backslash, `\`+line+" runs another file, which is not followed")
	case "":
		if !strings.HasPrefix(line, "!") {
			s.at = backslash.end
			s.tokens = append(s.tokens, backslash) // no command, so let the parser refuse it
			return
		}
		s.note(backslash, `\! runs a shell command, which is not followed`)
	case "c", "connect":
		s.statements = append(s.statements, &statement{role: reconnect})
	case "copy":
		if copiesFromScript(tokenize(line)) {
			s.skipCopyData()
		}
	case "q", "quit":
		if s.psql.conditions == 0 {
			s.at = len(s.src)
		}
	default:
		s.psql.update(name, arguments)
	}
	if len(s.tokens) > 0 {
		end := min(s.at, backslash.end+len(line))
		s.edits = append(s.edits, edit{backslash.start, end, " "})
	}
}

func (s *splitter) note(at token, problem string) {
	s.statements = append(s.statements, &statement{line: s.lineOf(at.start), problem: problem})
}

func (p *psqlState) update(command, arguments string) {
	arguments = strings.TrimSpace(arguments)
	variable := arguments[:span(arguments, isAlnum)]
	switch command {
	case "if":
		p.conditions++
	case "endif":
		p.conditions = max(p.conditions-1, 0)
	case "unset", "getenv":
		delete(p.variables, variable)
	case "set":
		value := p.expand(arguments[len(variable):])
		if old, set := p.variables[variable]; p.conditions > 0 && set && old != value {
			value = hole
		}
		p.variables[variable] = value
	}
}

// expand joins the arguments of \set.
func (p *psqlState) expand(arguments string) string {
	var b strings.Builder
	for arguments != "" {
		text, length := arguments[:1], 1
		switch arguments[0] {
		case ' ', '\t':
			text = ""
		case '`':
			return hole
		case '"':
			length = quotedLength(arguments, false)
			text = arguments[:length]
		case '\'':
			length = quotedLength(arguments, true)
			text = strings.NewReplacer(`''`, `'`, `\'`, `'`, `\\`, `\`, `\n`, " ", `\t`, " ").
				Replace(strings.TrimSuffix(arguments[1:length], "'"))
		case ':':
			if value, n, _ := p.reference(arguments); n > 0 {
				text, length = value, n
			}
		}
		if b.WriteString(text); b.Len() > maxVariableBytes {
			return hole
		}
		arguments = arguments[length:]
	}
	return b.String()
}

// reference reads :name, :'name', :"name" or a migration tool's ${name}. The length
// is 0 if text starts with none of them.
func (p *psqlState) reference(text string) (value string, length int, sure bool) {
	if strings.HasPrefix(text, "${") {
		n := 2 + span(text[2:], func(c byte) bool { return isAlnum(c) || c == ':' || c == '.' || c == '-' })
		if !strings.HasPrefix(text[n:], "}") {
			return "", 0, false
		}
		return hole, n + 1, true
	}
	if text[0] != ':' {
		return "", 0, false
	}
	quote := text[1:min(2, len(text))]
	if quote != "'" && quote != `"` {
		quote = ""
	}
	rest := text[1+len(quote):]
	name := rest[:span(rest, isAlnum)]
	if name == "" || !strings.HasPrefix(rest[len(name):], quote) {
		return "", 0, false
	}
	value, set := p.variables[name]
	if !set {
		value = hole
	}
	switch quote {
	case "'":
		value = quoteLiteral(value)
	case `"`:
		value = quoteName(value)
	}
	return value, 1 + len(name) + 2*len(quote), set
}

// substitute replaces the variable that starts at t, if one does.
func (s *splitter) substitute(t token) bool {
	value, length, sure := s.psql.reference(s.src[t.start:])
	// An unset name may be no variable: think of a[1:n] and json_object('k':v).
	previous := s.tokens.at(len(s.tokens) - 1)
	if length == 0 || !sure && (s.brackets > 0 && !previous.is("[", ",", "(") || previous.kind == stringLiteral) {
		return false
	}
	s.at = t.start + length
	s.edits = append(s.edits, edit{t.start, s.at, value})
	s.tokens = append(s.tokens, token{symbol, t.text, t.start, s.at})
	return true
}

func copiesFromScript(ts tokens) bool {
	if !ts.at(0).is("copy") {
		return false
	}
	from := slices.IndexFunc(ts, func(t token) bool { return t.is("from") })
	return ts.at(from + 1).is("stdin")
}

// skipCopyData passes the rows that start on the next line, and the \. after them.
func (s *splitter) skipCopyData() {
	for s.restOfLine(); s.at < len(s.src); {
		s.at++
		if s.restOfLine() == `\.` {
			return
		}
	}
}
