package text

import (
	"bytes"
	"errors"
)

// ErrBinary is the error for a file with a NUL near its start.
var ErrBinary = errors.New("binary")

var (
	errUTF32     = errors.New("UTF-32 is not supported; save the file as UTF-8")
	errBareUTF16 = errors.New("UTF-16 without a byte order mark; save the file as UTF-8")
)

// SniffSize is how much of a file Sniff looks at. It is as much as git does.
const SniffSize = 8000

// Sniff tells from the start of a file whether Decode can read it. It returns
// nil, ErrBinary, or an error that names an encoding and the way out.
func Sniff(raw []byte) error {
	head := raw[:min(len(raw), SniffSize)]
	if bytes.IndexByte(head, 0) < 0 {
		return nil
	}
	if bytes.HasPrefix(head, []byte(bomUTF16LE+"\x00\x00")) || bytes.HasPrefix(head, []byte("\x00\x00"+bomUTF16BE)) {
		return errUTF32
	}
	if enc, body := cutBOM(head); enc != UTF8 {
		for ; len(body) >= 2; body = body[2:] {
			if enc.unit(body) == 0 {
				return ErrBinary
			}
		}
		return nil
	}
	switch {
	case isWideText(head, 2, 0), isWideText(head, 2, 1):
		return errBareUTF16
	case isWideText(head, 4, 0), isWideText(head, 4, 3):
		return errUTF32
	}
	return ErrBinary
}

// isWideText reports whether head, read in units of width bytes with the least
// significant at index low, has no control characters and is in good part
// ASCII. Text in any script is, through its spaces and line ends. Narrow text
// with NULs in it is told apart by its many units of two printable bytes.
func isWideText(head []byte, width, low int) bool {
	const fewestASCII, rarestASCII = 2, 8
	units, ascii, narrow := len(head)/width, 0, 0
	// Each ASCII unit has a NUL, and compressed data has too few to be worth the loop.
	if bytes.Count(head, []byte{0})*rarestASCII < units {
		return false
	}
	for ; len(head) >= width; head = head[width:] {
		c, zeros := head[low], bytes.Count(head[:width], []byte{0})
		switch {
		case zeros == width:
			return false
		case isPrintable(head[0]) && isPrintable(head[1]):
			narrow++
		case c == 0 || zeros < width-1: // beyond Latin-1
		case c < ' ' && (c < '\t' || c > '\r'):
			return false
		case c < 0x7f:
			ascii++
		}
	}
	return ascii >= fewestASCII && ascii*rarestASCII >= units && 2*ascii >= narrow
}

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' }
