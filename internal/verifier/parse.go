package verifier

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// commandLimit bounds the parser's recursion.
const commandLimit = 32 << 10

// A pipeline is a search and the filters after it. No command is empty.
type pipeline struct {
	commands     [][]word
	needsSuccess bool // it follows &&
}

type parser struct {
	source    string // armoured
	wordBytes int    // so far, after brace expansion
}

// parse reads command without looking at any file.
func parse(command string) ([]pipeline, error) {
	if len(command) > commandLimit {
		return nil, refuse("the command is longer than %d KiB; shorten it", commandLimit>>10)
	}
	if strings.Contains(command, "\x00") {
		return nil, refuse("the command holds a NUL byte, which no argument can; remove it")
	}
	p := parser{source: armour(strings.TrimRight(command, "\r\n"))}
	file, err := syntax.NewParser().Parse(strings.NewReader(p.source), "")
	if err != nil {
		return nil, refuse("the command does not parse: %q; put each pattern in single quotes", unarmour(err.Error()))
	}
	var all []pipeline
	for _, stmt := range file.Stmts {
		some, err := p.statement(stmt)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	if len(all) == 0 {
		return nil, refuse("the command is empty; use %s", strings.Join(Programs(), ", "))
	}
	return all, nil
}

func (p *parser) statement(stmt *syntax.Stmt) ([]pipeline, error) {
	if stmt.Negated || stmt.Background || stmt.Coprocess || stmt.Disown {
		return nil, p.refuseConstruct(stmt)
	}
	for _, redirect := range stmt.Redirs {
		// Standard error is dropped anyway.
		if text := strings.ReplaceAll(p.text(redirect), " ", ""); text != "2>/dev/null" && text != "2>&1" {
			return nil, refuse("the redirect %q is not allowed; only 2>/dev/null and 2>&1 are", p.text(redirect))
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return p.call(cmd)
	case *syntax.BinaryCmd:
		return p.binary(cmd)
	}
	return nil, p.refuseConstruct(stmt)
}

func (p *parser) call(call *syntax.CallExpr) ([]pipeline, error) {
	if len(call.Assigns) > 0 {
		return nil, refuse("the assignment %q is not allowed; start with the program", p.text(call.Assigns[0]))
	}
	var words []word
	for _, arg := range call.Args {
		some, err := p.words(arg)
		if err != nil {
			return nil, err
		}
		words = append(words, some...)
	}
	if len(words) == 0 {
		return nil, p.refuseConstruct(call)
	}
	return []pipeline{{commands: [][]word{words}}}, nil
}

func (p *parser) binary(cmd *syntax.BinaryCmd) ([]pipeline, error) {
	if cmd.Op != syntax.AndStmt && cmd.Op != syntax.Pipe {
		return nil, refuse("the operator %q is not allowed; only |, && and ; are", cmd.Op.String())
	}
	left, err := p.statement(cmd.X)
	if err != nil {
		return nil, err
	}
	right, err := p.statement(cmd.Y)
	if err != nil {
		return nil, err
	}
	if cmd.Op == syntax.AndStmt {
		right[0].needsSuccess = true
		return append(left, right...), nil
	}
	// A pipe binds tighter than && and groups are refused, so each side is one pipeline.
	return []pipeline{{commands: append(left[0].commands, right[0].commands...)}}, nil
}

func (p *parser) refuseConstruct(node syntax.Node) error {
	return refuse("%q is not allowed; use plain commands joined by |, && or ;", p.text(node))
}

func (p *parser) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(p.source))
	return unarmour(p.source[min(int(node.Pos().Offset()), end):end])
}

// armourBase starts a private-use block of 256 runes.
const armourBase = 0xE000

// armour hides the bytes that a shell keeps but the parser does not: it rejects
// invalid UTF-8, and turns CRLF into LF even between quotes.
func armour(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b == '\r' || b >= 0x80 {
			out.WriteRune(armourBase + rune(b))
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

func unarmour(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r >= armourBase && r <= armourBase+0xFF {
			out.WriteByte(byte(r - armourBase))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
