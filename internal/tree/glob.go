package tree

import "strings"

// glob is the pattern of one ignore rule, split at its slashes. It follows
// git's wildmatch, which works on bytes: "?" does not match all of "é".
type glob []segment

// segment matches one name, or with anyDepth any number of them.
type segment struct {
	// steps each match one byte; a nil step is "*".
	steps    []*byteSet
	anyDepth bool
}

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *byteSet) addRange(low, high byte) {
	for c := int(low); c <= int(high); c++ {
		s.add(byte(c))
	}
}

func (s *byteSet) addOtherCase() {
	for lower, upper := byte('a'), byte('A'); lower <= 'z'; lower, upper = lower+1, upper+1 {
		if s.has(lower) || s.has(upper) {
			s.add(lower)
			s.add(upper)
		}
	}
}

var (
	anyByte = &byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	// Literal steps share these sets, so a step costs one pointer.
	exactBytes, foldedBytes = literalSets()
)

func literalSets() (exact, folded *[256]byteSet) {
	exact = new([256]byteSet)
	for c := range exact {
		exact[c].add(byte(c))
	}
	folded = new(*exact)
	for c := 'A'; c <= 'z'; c++ {
		folded[c].addOtherCase()
	}
	return exact, folded
}

// compileGlob returns false for a malformed pattern, which in git matches nothing.
func compileGlob(pattern string, foldCase bool) (glob, bool) {
	literals := exactBytes
	if foldCase {
		literals = foldedBytes
	}
	var g glob
	steps := make([]*byteSet, 0, len(pattern))
	endSegment := func(mayBeEmpty bool) {
		switch onlyStars := len(steps) > 1 && !containsByteStep(steps); {
		case !onlyStars:
			g = append(g, segment{steps: steps})
		case mayBeEmpty:
			g = append(g, segment{anyDepth: true})
		default:
			g = append(g, segment{steps: steps}, segment{anyDepth: true})
		}
		steps = steps[len(steps):]
	}
	for pattern != "" {
		c := pattern[0]
		pattern = pattern[1:]
		switch c {
		case '/':
			endSegment(true)
		case '*':
			steps = append(steps, nil)
		case '?':
			steps = append(steps, anyByte)
		case '[':
			set, rest, ok := compileClass(pattern, foldCase)
			if !ok {
				return nil, false
			}
			steps, pattern = append(steps, set), rest
		case '\\':
			if pattern == "" {
				return nil, false
			}
			if c, pattern = pattern[0], pattern[1:]; c == '/' {
				endSegment(false)
			} else {
				steps = append(steps, &literals[c])
			}
		default:
			steps = append(steps, &literals[c])
		}
	}
	endSegment(false) // "a/**" matches what is in a, but not a itself
	return g, true
}

func containsByteStep(steps []*byteSet) bool {
	for _, step := range steps {
		if step != nil {
			return true
		}
	}
	return false
}

// namedClasses gives each POSIX class as pairs of inclusive bounds.
var namedClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~",
	"space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}

// compileClass reads what follows "[", up to and including its "]".
func compileClass(text string, foldCase bool) (set *byteSet, rest string, ok bool) {
	negated := text != "" && (text[0] == '!' || text[0] == '^')
	if negated {
		text = text[1:]
	}
	set = new(byteSet)
	var low byte // the last single member, from which a range may start
	for first := true; first || !strings.HasPrefix(text, "]"); first = false {
		if name, after, named := cutNamedClass(text); named {
			bounds, known := namedClasses[name]
			if !known {
				return nil, "", false
			}
			for ; bounds != ""; bounds = bounds[2:] {
				set.addRange(bounds[0], bounds[1])
			}
			text, low = after, 0
			continue
		}
		isRange := low != 0 && len(text) > 1 && text[0] == '-' && text[1] != ']'
		if isRange {
			text = text[1:]
		}
		if text = strings.TrimPrefix(text, `\`); text == "" {
			return nil, "", false
		}
		if isRange {
			set.addRange(low, text[0])
			low = 0
		} else {
			low = text[0]
			set.add(low)
		}
		text = text[1:]
	}
	if foldCase {
		set.addOtherCase()
	}
	if negated {
		for i := range set {
			set[i] = ^set[i]
		}
	}
	return set, text[1:], true
}

// cutNamedClass reads a leading "[:name:]".
func cutNamedClass(text string) (name, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, "[:"); !ok {
		return "", "", false
	}
	name, rest, closed := strings.Cut(text, "]")
	name, ok = strings.CutSuffix(name, ":")
	return name, rest, ok && closed
}

// match reports whether g matches all of a path. Like segment.match it returns
// only to the latest wildcard, so no pattern takes exponential time.
func (g glob) match(path string) bool {
	next, at := 0, 0
	retryNext, retryAt := -1, 0
	for at < len(path) {
		switch {
		case next < len(g) && g[next].anyDepth:
			next++
			retryNext, retryAt = next, at
		case next < len(g) && g[next].match(firstName(path[at:])):
			next++
			at += len(firstName(path[at:])) + 1
		case retryNext >= 0:
			retryAt += len(firstName(path[retryAt:])) + 1
			next, at = retryNext, retryAt
		default:
			return false
		}
	}
	for next < len(g) && g[next].anyDepth {
		next++
	}
	return next == len(g)
}

func firstName(path string) string {
	name, _, _ := strings.Cut(path, "/")
	return name
}

func (s segment) match(name string) bool {
	steps := s.steps
	next, at := 0, 0
	retryNext, retryAt := -1, 0
	for at < len(name) {
		switch {
		case next < len(steps) && steps[next] == nil:
			next++
			retryNext, retryAt = next, at
		case next < len(steps) && steps[next].has(name[at]):
			next++
			at++
		case retryNext >= 0:
			retryAt++
			next, at = retryNext, retryAt
		default:
			return false
		}
	}
	return !containsByteStep(steps[next:])
}
