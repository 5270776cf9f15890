package tree

import (
	"math/bits"
	"slices"
	"strings"
)

// rule is one line of an ignore file.
type rule struct {
	glob     glob
	negated  bool
	dirsOnly bool
	anchored bool // matches the path from the file's directory, not the last name
}

// ruleBlock holds up to 64 rules. Bit i of first[c] and of last[c] says that
// rule i can match a name that starts, or ends, with c. Most names fail every
// rule on these two look-ups.
type ruleBlock struct {
	rules       []rule
	first, last [256]uint64
}

// ignoreFile is a parsed ignore file.
type ignoreFile []*ruleBlock

// parseIgnoreFile reads text exactly as git does, so that both see the same files.
func parseIgnoreFile(text string, foldCase bool) ignoreFile {
	var rules []rule
	for line := range strings.SplitSeq(strings.TrimPrefix(text, "\xef\xbb\xbf"), "\n") {
		if r, ok := parseRule(line, foldCase); ok {
			rules = append(rules, r)
		}
	}
	var file ignoreFile
	for chunk := range slices.Chunk(rules, 64) {
		file = append(file, newRuleBlock(chunk))
	}
	return file
}

func newRuleBlock(rules []rule) *ruleBlock {
	block := &ruleBlock{rules: rules}
	for i, r := range rules {
		first, last := anyByte, anyByte
		if steps := r.glob[len(r.glob)-1].steps; len(steps) > 0 {
			first, last = steps[0], steps[len(steps)-1]
		}
		mark(&block.first, first, 1<<i)
		mark(&block.last, last, 1<<i)
	}
	return block
}

func mark(table *[256]uint64, step *byteSet, bit uint64) {
	for c := range table {
		if step == nil || step.has(byte(c)) {
			table[c] |= bit
		}
	}
}

func parseRule(line string, foldCase bool) (r rule, ok bool) {
	line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
	if line = trimUnescapedSpaces(line); line == "" || line[0] == '#' {
		return rule{}, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.dirsOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	r.glob, ok = compileGlob(strings.TrimPrefix(line, "/"), foldCase)
	return r, ok
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// match returns the last rule that matches path, which is relative to the
// ignore file and ends in name, or nil.
func (f ignoreFile) match(path, name string, isDir bool) *rule {
	for _, block := range slices.Backward(f) {
		for candidates := block.first[name[0]] & block.last[name[len(name)-1]]; candidates != 0; {
			highest := bits.Len64(candidates) - 1
			candidates &^= 1 << highest
			r, subject := &block.rules[highest], name
			if r.anchored {
				subject = path
			}
			if (isDir || !r.dirsOnly) && r.glob.match(subject) {
				return r
			}
		}
	}
	return nil
}
