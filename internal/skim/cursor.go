package skim

import (
	"bytes"

	"github.com/preflight/preflight/internal/english"
)

// maxHeader is how far parameters or a type are followed, which keeps a file of
// open brackets linear.
const maxHeader = 4 << 10

// A cursor reads masked code. What it does not accept, it leaves unread.
type cursor struct {
	code []byte
	at   int
}

// peek returns the next byte on the line that is no space, or 0 at the end.
func (c *cursor) peek() byte {
	if c.at += indentOf(c.code[c.at:]); c.at == len(c.code) {
		return 0
	}
	return c.code[c.at]
}

func (c *cursor) skipLineEnds() {
	for b := c.peek(); b == '\r' || b == '\n'; b = c.peek() {
		c.at++
	}
}

func (c *cursor) accept(mark string) bool {
	if c.peek() != mark[0] || !bytes.HasPrefix(c.code[c.at:], []byte(mark)) {
		return false
	}
	c.at += len(mark)
	return true
}

func (c *cursor) word() []byte {
	c.peek()
	start := c.at
	for c.at < len(c.code) && isNameByte(c.code[c.at]) {
		c.at++
	}
	return c.code[start:c.at]
}

func isNameByte(b byte) bool {
	return english.IsNameByte(b) || b == '$' || b == '#'
}

func (c *cursor) keyword(word string) bool {
	ahead := *c
	if string(ahead.word()) != word {
		return false
	}
	*c = ahead
	return true
}

// group passes a bracket and all that it holds.
func (c *cursor) group(open, closer byte) bool {
	if c.peek() != open {
		return false
	}
	depth := 0
	for i := c.at; i < min(len(c.code), c.at+maxHeader); i++ {
		switch b := c.code[i]; {
		case b == open:
			depth++
		case b == closer && (b != '>' || c.code[i-1] != '='):
			if depth--; depth == 0 {
				c.at = i + 1
				return true
			}
		}
	}
	return false
}
