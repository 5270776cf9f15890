package lexical

import "bytes"

const (
	// maxNesting bounds template literals within template literals.
	maxNesting = 16
	// maxRegex keeps a long line of divisions linear.
	maxRegex = 512
)

// template reads a template literal as one string, with the code that it holds.
func (l *Language) template(text []byte, open, nesting int) (Region, int) {
	depth := 0
	for at := open + 1; at < len(text); {
		next := at + 1
		switch b := text[at]; {
		case b == '\\':
			next++
		case b == '{' && (depth > 0 || text[at-1] == '$' && text[at-2] != '\\' && nesting < maxNesting):
			depth++
		case b == '}' && depth > 0:
			depth--
		case depth > 0:
			_, next = l.regionAt(text, at, nesting+1)
		case b == '`':
			return Region{String, open + 1, at}, next
		}
		at = next
	}
	return Region{String, open + 1, len(text)}, len(text)
}

// regexLiteral reads a slash that stands where a value does, and so divides nothing.
func regexLiteral(text []byte, open int) (Region, int) {
	before := bytes.TrimRight(text[max(0, open-maxRegex):open], " \t\r\n")
	if len(before) > 0 && bytes.IndexByte([]byte("(,=:[!&|?{;"), before[len(before)-1]) < 0 &&
		!bytes.HasSuffix(before, []byte("return")) && !bytes.HasSuffix(before, []byte("=>")) {
		return Region{}, open + 1
	}
	inClass := false
	for at := open + 1; at < min(len(text), open+maxRegex) && text[at] != '\n'; at++ {
		switch b := text[at]; {
		case b == '\\':
			at++
		case b == '[' || b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			return Region{String, open + 1, at}, at + 1
		}
	}
	return Region{}, open + 1
}
