package tokens

// wordSpan is how many bytes one word of a mask stands for.
const wordSpan = 64

// A class is a set of bytes.
type class struct {
	has [256]bool
	// rows holds byte b as bit b>>4&7 of rows[b>>7][b&15], for the vector kernel.
	rows   [2][16]byte
	vector bool
}

func newClass(members string) *class {
	c := &class{vector: hasKernels}
	for _, b := range []byte(members) {
		c.has[b] = true
		c.rows[b>>7][b&15] |= 1 << (b >> 4 & 7)
	}
	return c
}

// mark sets a bit of masks for each byte of text that is in the class, and clears
// the others. There must be a byte for each bit, and masks must not be empty.
func (c *class) mark(text []byte, masks []uint64) {
	text = text[:len(masks)*wordSpan]
	if c.vector {
		markAVX2(&c.rows, text, masks)
		return
	}
	for i := range masks {
		var mask uint64
		for at := 0; at < wordSpan; at += 8 {
			b := (*[8]byte)(text[i*wordSpan+at:])
			mask |= (c.bit(b[0]) | c.bit(b[1])<<1 | c.bit(b[2])<<2 | c.bit(b[3])<<3 |
				c.bit(b[4])<<4 | c.bit(b[5])<<5 | c.bit(b[6])<<6 | c.bit(b[7])<<7) << at
		}
		masks[i] = mask
	}
}

// bit compiles to a load, with no branch.
func (c *class) bit(b byte) uint64 {
	if c.has[b] {
		return 1
	}
	return 0
}
