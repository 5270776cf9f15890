// Package text turns files, however they were saved, into UTF-8, and places
// offsets in them by line and column.
package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"golang.org/x/text/encoding/charmap"
)

// Encoding says how a file's bytes stand for its text.
type Encoding int

// The encodings that Decode reads.
const (
	UTF8        Encoding = iota // with or without a BOM
	UTF16LE                     // with a BOM
	UTF16BE                     // with a BOM
	Windows1252                 // Latin-1 too
	MixedUTF8                   // UTF-8 with stray bytes of Windows-1252
)

const (
	bomUTF8    = "\xef\xbb\xbf"
	bomUTF16LE = "\xff\xfe"
	bomUTF16BE = "\xfe\xff"
)

// Decode returns raw as UTF-8 without a BOM. Line ends are left as they are.
// UTF-8 is not copied; other text is written to *scratch, which grows as needed
// and may be nil. The errors are those of Sniff.
func Decode(raw []byte, scratch *[]byte) (text []byte, enc Encoding, err error) {
	if err := Sniff(raw); err != nil {
		return nil, UTF8, err
	}
	enc, body := cutBOM(raw)
	if enc == UTF8 && validUTF8(body) && !endsLinesWithCR(body) {
		return body, UTF8, nil
	}
	if scratch == nil {
		scratch = new([]byte)
	}
	text = (*scratch)[:0]
	if cap(text) < len(body) {
		text = make([]byte, 0, len(body)+len(body)/8)
	}
	sawUTF8 := len(body) < len(raw)
	for len(body) > 0 {
		r, size := enc.next(body)
		text = utf8.AppendRune(text, r)
		body = body[size:]
		sawUTF8 = sawUTF8 || size > 1
	}
	if endsLinesWithCR(text) {
		for i, b := range text {
			if b == '\r' {
				text[i] = '\n'
			}
		}
	}
	*scratch = text
	switch {
	case enc != UTF8, validUTF8(raw):
		return text, enc, nil
	case sawUTF8:
		return text, MixedUTF8, nil
	default:
		return text, Windows1252, nil
	}
}

// endsLinesWithCR spots the line ends of classic Mac OS.
func endsLinesWithCR(text []byte) bool {
	return bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0
}

// DecodeString decodes a small file that a person typed, and makes CRLF LF.
func DecodeString(raw []byte) (string, error) {
	text, _, err := Decode(raw, nil)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// RawOffset returns where in raw the byte at offset of its decoded text came
// from. Except in UTF-8, it takes time in proportion to offset.
func RawOffset(raw []byte, enc Encoding, offset int) int {
	_, body := cutBOM(raw)
	if enc == UTF8 {
		return len(raw) - len(body) + offset
	}
	for offset > 0 && len(body) > 0 {
		r, size := enc.next(body)
		offset -= utf8.RuneLen(r)
		body = body[size:]
	}
	return len(raw) - len(body)
}

// cutBOM returns the encoding that raw declares, UTF8 if none, and the rest.
func cutBOM(raw []byte) (Encoding, []byte) {
	if body, ok := bytes.CutPrefix(raw, []byte(bomUTF16LE)); ok {
		return UTF16LE, body
	}
	if body, ok := bytes.CutPrefix(raw, []byte(bomUTF16BE)); ok {
		return UTF16BE, body
	}
	return UTF8, bytes.TrimPrefix(raw, []byte(bomUTF8))
}

// next decodes the first character of raw, which is not empty.
func (e Encoding) next(raw []byte) (r rune, size int) {
	if e == UTF16LE || e == UTF16BE {
		return e.nextUTF16(raw)
	}
	if r, size = utf8.DecodeRune(raw); r != utf8.RuneError || size > 1 {
		return r, size
	}
	return fromWindows1252(raw[0]), 1
}

// nextUTF16 gives U+FFFD for half a character, so that one slip does not hide
// the rest of a file.
func (e Encoding) nextUTF16(raw []byte) (r rune, size int) {
	if len(raw) < 2 {
		return utf8.RuneError, 1
	}
	r = e.unit(raw)
	if !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(raw) >= 4 {
		if pair := utf16.DecodeRune(r, e.unit(raw[2:])); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return utf8.RuneError, 2
}

func (e Encoding) unit(raw []byte) rune {
	if e == UTF16BE {
		return rune(binary.BigEndian.Uint16(raw))
	}
	return rune(binary.LittleEndian.Uint16(raw))
}

// fromWindows1252 reads the five bytes that the code page leaves out as Latin-1.
func fromWindows1252(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

// Digest tells one decoded text from another.
func Digest(text []byte) uint64 { return xxhash.Sum64(text) }
