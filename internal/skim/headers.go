package skim

import "slices"

func goHeader(c cursor) ([]byte, int) {
	name := c.word()
	if string(name) != "func" {
		if string(name) == "var" {
			name = c.word()
		}
		if (c.accept(":=") || c.accept("=")) && c.keyword("func") {
			return name, c.at
		}
		return nil, 0
	}
	c.group('(', ')')
	name = c.word()
	c.group('[', ']')
	if string(name) == "func" || !c.group('(', ')') {
		return nil, 0
	}
	return name, c.at
}

func pythonHeader(c cursor) ([]byte, int) {
	c.keyword("async")
	if !c.keyword("def") {
		return nil, 0
	}
	name := c.word()
	c.group('[', ']')
	c.group('(', ')')
	return name, c.at
}

var (
	modifiers = []string{"export", "default", "const", "let", "var", "public", "private", "protected",
		"static", "readonly", "override", "async", "get", "set"}
	statements = []string{"if", "for", "while", "switch", "catch", "with", "return", "function", "async"}
)

func scriptHeader(c cursor) ([]byte, int) {
	c.accept("*")
	name := c.word()
	for (isNameByte(c.peek()) || c.peek() == '*') && slices.Contains(modifiers, string(name)) {
		c.accept("*")
		name = c.word()
	}
	if string(name) == "function" {
		c.accept("*")
		name = c.word()
	}
	isMember := false
	for c.accept(".") {
		name, isMember = c.word(), true
	}
	if len(name) == 0 {
		return nil, 0
	}
	var defines bool
	switch c.peek() {
	case '(', '<':
		defines = !isMember && !slices.Contains(statements, string(name)) && c.signature("{")
	case '=':
		defines = c.accept("=") && c.functionValue()
	case ':':
		c.accept(":")
		property := c
		if defines = property.functionValue() && property.opensBody(); defines {
			c = property
		} else {
			defines = c.typeUpTo("=") && c.functionValue()
		}
	}
	if !defines {
		return nil, 0
	}
	return name, c.at
}

// opensBody tells what follows `name: (a) =>` in a property from the same in a
// type, which ends with a semicolon or goes on to a value.
func (c *cursor) opensBody() bool {
	toValue, toEnd := *c, *c
	return c.peek() == '{' || !toValue.typeUpTo("=") && !toEnd.typeUpTo(";")
}

// functionValue passes the start of an arrow function or a function expression.
func (c *cursor) functionValue() bool {
	c.skipLineEnds()
	c.keyword("async")
	if c.keyword("function") {
		return true
	}
	if len(c.word()) > 0 {
		return c.accept("=>")
	}
	return c.signature("=>")
}

// signature passes parameters, any type of the result, and the mark that opens the body.
func (c *cursor) signature(body string) bool {
	c.group('<', '>')
	if !c.group('(', ')') {
		return false
	}
	if c.accept(":") {
		return c.typeUpTo(body)
	}
	c.skipLineEnds()
	return c.accept(body)
}

// typeUpTo passes a type, and the mark that follows it.
func (c *cursor) typeUpTo(mark string) bool {
	needsOperand := true
	for limit := c.at + maxHeader; c.at < limit; {
		if needsOperand {
			c.skipLineEnds()
		}
		switch {
		case mark != "=>" && c.accept("=>"):
			needsOperand = true
		case !needsOperand && c.accept(mark):
			return true
		case len(c.word()) > 0, c.group('(', ')'), c.group('<', '>'), c.group('[', ']'), c.group('{', '}'):
			needsOperand = false
		case c.accept("|"), c.accept("&"), c.accept("."):
			needsOperand = true
		case c.accept(`"`), c.accept("'"), c.accept(string(rune(stringByte))):
			needsOperand = false
		default:
			ahead := *c
			if ahead.skipLineEnds(); !ahead.accept("|") {
				return false
			}
			*c, needsOperand = ahead, true
		}
	}
	return false
}
