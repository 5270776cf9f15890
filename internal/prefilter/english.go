package prefilter

const frequencyScale = 10_000

// frequencies says roughly how many of frequencyScale bytes of technical English
// in Markdown are each character. What is left out is rare.
var frequencies = [256]uint16{
	'e': 850, 't': 620, 'a': 540, 'i': 520, 'o': 500, 'n': 500, 'r': 480, 's': 470, 'c': 300,
	'l': 290, 'd': 260, 'u': 200, 'p': 190, 'm': 180, 'h': 180, 'f': 130, 'g': 130, 'y': 90,
	'b': 80, 'v': 80, 'w': 80, 'k': 50, 'x': 30, 'q': 12, 'j': 10, 'z': 10,
	' ': 1400, '\n': 180, '-': 180, '.': 120, '`': 90, ',': 80, '*': 70, '/': 60, ':': 50, '|': 50,
	'(': 40, ')': 40, '"': 40, '#': 30, '_': 30, '0': 30, '1': 30, '2': 30,
}

func frequency(c byte) int {
	const ofOtherASCII, ofAnyByte = 10, 1
	switch {
	case frequencies[c] > 0:
		return int(frequencies[c])
	case ' ' < c && c <= '~':
		return ofOtherASCII
	default:
		return ofAnyByte
	}
}

// Rate estimates the share of offsets in English text at which the literal s
// occurs. It serves to choose among literals; the empty one has rate 1.
func Rate(s string) float64 {
	rate := 1.0
	for _, c := range []byte(s) {
		rate *= float64(frequency(lower(c))) / frequencyScale
	}
	return rate
}
