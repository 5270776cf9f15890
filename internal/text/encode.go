package text

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// Encode returns s as it would be written in a file of the encoding, with no BOM.
func Encode(s string, enc Encoding) ([]byte, error) {
	switch enc {
	case UTF16LE:
		return encodeUTF16(s, binary.LittleEndian), nil
	case UTF16BE:
		return encodeUTF16(s, binary.BigEndian), nil
	case Windows1252:
		return encodeWindows1252(s)
	default:
		return []byte(s), nil
	}
}

func encodeUTF16(s string, order binary.AppendByteOrder) []byte {
	raw := make([]byte, 0, 2*len(s))
	for _, unit := range utf16.Encode([]rune(s)) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw
}

func encodeWindows1252(s string) ([]byte, error) {
	raw := make([]byte, 0, len(s))
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = byte(r)
		}
		if fromWindows1252(b) != r {
			return nil, fmt.Errorf("%q cannot be written in Windows-1252; save the file as UTF-8", r)
		}
		raw = append(raw, b)
	}
	return raw, nil
}
