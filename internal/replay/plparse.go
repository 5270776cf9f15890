package replay

import (
	"fmt"
	"sort"
	"strings"
)

const maxBlockDepth = 200

// A plParser reads the control flow of PL/pgSQL, and leaves the SQL in it to
// PostgreSQL's parser. The library's own PL/pgSQL parser is not used: having no
// catalog, it refuses valid code, and on some input it aborts the process.
type plParser struct {
	src      string
	rest     tokens
	newlines []int
	depth    int
	err      error
}

func parsePLpgSQL(src string, ts tokens) (*block, error) {
	p := &plParser{src: src, rest: ts}
	for i := range len(src) {
		if src[i] == '\n' {
			p.newlines = append(p.newlines, i)
		}
	}
	for p.accept("#") { // a compiler option and its value
		p.take(2)
	}
	b := p.block(p.label())
	if p.accept(";"); len(p.rest) > 0 {
		p.fail("the end")
	}
	return b, p.err
}

// fail also drops the remaining tokens, which ends every loop.
func (p *plParser) fail(wanted string) {
	if p.err == nil && len(p.rest) == 0 {
		p.err = fmt.Errorf("expected %s at the end of the body", wanted)
	} else if p.err == nil {
		p.err = fmt.Errorf("expected %s on line %d of the body", wanted, p.line()+1)
	}
	p.rest = nil
}

// line counts from 0.
func (p *plParser) line() int { return sort.SearchInts(p.newlines, p.rest.at(0).start) }

func (p *plParser) take(n int) tokens {
	taken := p.rest[:min(n, len(p.rest))]
	p.rest = p.rest.after(n)
	return taken
}

func (p *plParser) accept(texts ...string) bool {
	found := p.rest.at(0).is(texts...)
	if found {
		p.take(1)
	}
	return found
}

func (p *plParser) expect(text string) {
	if !p.accept(text) {
		p.fail(strings.ToUpper(text))
	}
}

// through returns the tokens before text, and consumes that too.
func (p *plParser) through(text string) tokens {
	taken := p.take(p.rest.index(text))
	p.expect(text)
	return taken
}

func (p *plParser) text(ts tokens) string {
	if len(ts) == 0 {
		return ""
	}
	return p.src[ts[0].start:ts[len(ts)-1].end]
}

func (p *plParser) expression(ts tokens) *query {
	if len(ts) == 0 {
		return nil
	}
	return &query{sql: "SELECT " + p.text(ts)}
}

func (p *plParser) label() string {
	if !p.rest.at(0).is("<") {
		return ""
	}
	return p.take(len("<<_>>")).at(2).text
}

func (p *plParser) block(label string) *block {
	b := &block{label: label}
	for p.accept("declare") {
		for len(p.rest) > 0 && !p.rest.at(0).is("begin", "declare") {
			b.declarations = append(b.declarations, p.declaration(p.through(";")))
		}
	}
	p.expect("begin")
	b.steps = p.steps()
	if p.accept("exception") {
		for p.accept("when") {
			p.through("then")
			b.handlers = append(b.handlers, p.steps())
		}
	}
	p.expect("end")
	if p.rest.at(0).isName() {
		p.take(1)
	}
	return b
}

func (p *plParser) declaration(ts tokens) *assignment {
	a := &assignment{targets: []string{ts.at(0).text}}
	if ts.at(1).is("alias") {
		a.from = p.expression(ts.after(3))
	} else if !ts.has("cursor") {
		a.from = p.expression(ts.after(ts.index(":=", "=", "default") + 1))
	}
	return a
}

func (p *plParser) steps() []located {
	if p.depth++; p.depth > maxBlockDepth {
		p.fail("less nesting")
	}
	var steps []located
	for len(p.rest) > 0 && !p.rest.at(0).is("end", "else", "elsif", "elseif", "when", "exception") {
		steps = append(steps, located{p.line(), p.step()})
	}
	p.depth--
	return steps
}

func (p *plParser) step() step {
	label := p.label()
	switch head := p.rest.at(0); {
	case p.rest.at(1).is(":="):
	case head.is("declare", "begin"):
		defer p.expect(";")
		return p.block(label)
	case head.is("if", "case"):
		return p.choice()
	case head.is("loop", "while", "for", "foreach"):
		return p.loop(label)
	}
	return p.simpleStep(p.through(";"))
}

func (p *plParser) choice() step {
	c := &choice{}
	opener := p.take(1)[0].text
	prefix := ""
	if opener == "case" {
		if subject := p.text(p.through("when")); subject != "" {
			prefix = "(" + subject + "\n) = "
		}
	}
	for more := true; more; more = p.accept("elsif", "elseif", "when") {
		test := p.through("then")
		condition := &query{sql: "SELECT " + prefix + "(" + p.text(test) + "\n)"}
		condition.opaque = test.skip("not").at(0).is("exists") && test.index("and", "or") == len(test)
		c.branches = append(c.branches, branch{condition, p.steps()})
	}
	if p.accept("else") {
		c.branches = append(c.branches, branch{steps: p.steps()})
	}
	p.expect("end")
	p.expect(opener)
	p.expect(";")
	return c
}

func (p *plParser) loop(label string) step {
	l := &loop{label: label}
	head := p.through("loop")
	in := head.index("in")
	source := head.after(in + 1)
	switch {
	case head.at(0).is("while"):
		l.condition = p.expression(head[1:])
	case head.at(0).is("foreach"):
		l.targets, _ = targetsOf(head[1:])
		l.array, l.slices = p.expression(source.after(1)), head[:in].has("slice")
	case head.at(0).is("for"):
		l.targets, _ = targetsOf(head[1:])
		if dots := source.index(".."); dots < len(source) {
			by := source.index("by")
			l.reverse = source.at(0).is("reverse")
			l.bounds = []*query{p.expression(source[:dots].skip("reverse")), p.expression(source[min(dots+1, by):by]), p.expression(source.after(by + 1))}
		} else if source.at(0).is("execute") {
			l.prelude = p.dynamic(source)
		} else {
			l.query = &query{sql: p.text(source)}
		}
	}
	l.steps = p.steps()
	p.expect("end")
	p.expect("loop")
	p.through(";")
	return l
}

// targetsOf reads a list of variables, and returns how many tokens that took.
func targetsOf(ts tokens) (names []string, length int) {
	for ts.at(length).isName() {
		parts := []string{ts[length].text}
		for length++; ts.at(length).is("."); length += 2 {
			parts = append(parts, ts.at(length+1).text)
		}
		if names = append(names, strings.Join(parts, ".")); !ts.at(length).is(",") {
			break
		}
		length++
	}
	return names, min(length, len(ts))
}

// cutInto takes INTO and its variables out of a statement.
func (p *plParser) cutInto(ts tokens) (sql string, targets []string) {
	at := intoIndex(ts)
	after := ts.after(at + 1).skip("strict")
	targets, length := targetsOf(after)
	return p.text(ts[:at]) + " " + p.text(after[length:]), targets
}

func (p *plParser) dynamic(ts tokens) *dynamicSQL {
	_, targets := p.cutInto(ts)
	return &dynamicSQL{p.expression(ts[1:ts.index("into", "using")]), targets}
}

func (p *plParser) simpleStep(ts tokens) step {
	head := ts.at(0)
	targets, length := targetsOf(ts)
	switch operator := ts.at(length); {
	case len(targets) == 1 && operator.is(":=", "="):
		return &assignment{targets: targets, from: p.expression(ts.after(length + 1))}
	case len(targets) == 1 && operator.is("["):
		return &assignment{targets: targets, from: &query{}}
	case head.is("execute"):
		return p.dynamic(ts)
	case head.is("perform"):
		return &assignment{from: p.expression(ts[1:])}
	case head.is("return") && ts.at(1).is("query") && ts.at(2).is("execute"):
		return p.dynamic(ts[2:])
	case head.is("return") && ts.at(1).is("query"):
		return &assignment{from: &query{sql: p.text(ts[2:])}}
	case head.is("return") && ts.at(1).is("next"):
		return &assignment{from: p.expression(ts[2:])}
	case head.is("return"):
		return &leave{jump: jump{kind: returned}, result: p.expression(ts[1:])}
	case head.is("raise") && !ts.at(1).is("debug", "log", "info", "notice", "warning"):
		return &leave{jump: jump{kind: raised}}
	case head.is("exit", "continue"):
		when := ts.index("when")
		l := &leave{jump: jump{exited, ts[:when].at(1).text}, condition: p.expression(ts.after(when + 1))}
		if head.is("continue") {
			l.kind = continued
		}
		return l
	case head.is("get"):
		a := &assignment{from: &query{}}
		for _, t := range ts {
			a.targets = append(a.targets, t.text)
		}
		return a
	case head.is("rollback"):
		return rollback{}
	case head.is("select", "with", "(", "insert", "update", "delete", "merge", "fetch"):
		sql, targets := p.cutInto(ts)
		return &assignment{targets: targets, from: &query{sql: sql}}
	}
	return staticSQL(splitSQL(p.text(ts), 1))
}
