package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"unicode"
)

// LineHash identifies a line by its trimmed text, so that an exemption follows
// a line that moves and lapses when someone rewords it.
func LineHash(line []byte) string {
	sum := sha256.Sum256(bytes.TrimFunc(line, isSpace))
	return hex.EncodeToString(sum[:8])
}

// isSpace is Python's str.isspace, which older exemption files were hashed with.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f
}

// LineAround returns the bounds of the line that holds offset, without its line
// end, and the offset of the LF that ends it, or len(text) if none does.
func LineAround(text []byte, offset int) (start, end, lf int) {
	start = bytes.LastIndexByte(text[:offset], '\n') + 1
	lf = len(text)
	if i := bytes.IndexByte(text[offset:], '\n'); i >= 0 {
		lf = offset + i
	}
	if lf > start && text[lf-1] == '\r' {
		return start, lf - 1, lf
	}
	return start, lf, lf
}
