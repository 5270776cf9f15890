package text

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustEncode(t testing.TB, s string, enc Encoding) string {
	t.Helper()
	raw, err := Encode(s, enc)
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestDecode(t *testing.T) {
	late := strings.Repeat("a", SniffSize) + "\x00"
	for _, tt := range []struct {
		name, raw, want string
		enc             Encoding
	}{
		{"empty", "", "", UTF8},
		{"UTF-8", "é — 🚀\r\n", "é — 🚀\r\n", UTF8},
		{"BOM", "\xef\xbb\xbfé", "é", UTF8},
		{"a real U+FFFD", "\ufffd", "\ufffd", UTF8},
		{"NUL far from the start", late, late, UTF8},
		{"UTF-16 LE", "\xff\xfea\x00\x3d\xd8\x80\xde", "a🚀", UTF16LE},
		{"UTF-16 BE", "\xfe\xff\x00a\xd8\x3d\xde\x80", "a🚀", UTF16BE},
		{"UTF-16, only a BOM", "\xff\xfe", "", UTF16LE},
		{"UTF-16, zeros across units", "\xff\xfea\x00\x00\x4e", "a一", UTF16LE},
		{"UTF-16, lone surrogate", "\xff\xfe\x3d\xd8a\x00", "\ufffda", UTF16LE},
		{"UTF-16, odd byte", "\xff\xfea\x00\n", "a\ufffd", UTF16LE},
		{"Latin-1", "caf\xe9", "café", Windows1252},
		{"Windows-1252", "\x93hi\x94 \x80\x81", "“hi” €\u0081", Windows1252},
		{"stray byte", "— caf\xe9 🚀", "— café 🚀", MixedUTF8},
		{"stray byte after a BOM", "\xef\xbb\xbfcaf\xe9", "café", MixedUTF8},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, enc, err := Decode([]byte(tt.raw), nil)
			if string(got) != tt.want || enc != tt.enc || err != nil {
				t.Errorf("got %q, %v, %v; want %q, %v", got, enc, err, tt.want, tt.enc)
			}
		})
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, tt := range []struct {
		name, raw string
		want      error
	}{
		{"PNG", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", ErrBinary},
		{"one NUL in text", "ships\x00eight skills", ErrBinary},
		{"NUL-separated names", "README.md\x00docs/a.md\x00docs/b.md\x00", ErrBinary},
		{"small numbers", "\x01\x00\x02\x00A\x00B\x00", ErrBinary},
		{"starts like a BOM", "\xff\xfe\x90\x44\x00\x00\x00\x00", ErrBinary},
		{"bare UTF-16 LE", mustEncode(t, "eight — skills\r\n", UTF16LE), errBareUTF16},
		{"bare UTF-16 BE", mustEncode(t, "восемь навыков тут\n", UTF16BE), errBareUTF16},
		{"UTF-32 LE", "\xff\xfe\x00\x00a\x00\x00\x00", errUTF32},
		{"UTF-32 BE", "\x00\x00\xfe\xff\x00\x00\x00a", errUTF32},
		{"bare UTF-32", "a\x00\x00\x00b\x00\x00\x00", errUTF32},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if _, _, err := Decode([]byte(tt.raw), nil); !errors.Is(err, tt.want) {
				t.Errorf("got %v, want %v", err, tt.want)
			}
		})
	}
}

func TestDecodeReusesMemory(t *testing.T) {
	var scratch []byte
	for _, raw := range [][]byte{[]byte("\xef\xbb\xbfé"), []byte("caf\xe9"), []byte("\xff\xfea\x00")} {
		if n := testing.AllocsPerRun(3, func() { _, _, _ = Decode(raw, &scratch) }); n > 0 {
			t.Errorf("%q: %v allocations", raw, n)
		}
	}
}

func TestDecodeString(t *testing.T) {
	got, err := DecodeString([]byte(bomUTF16LE + mustEncode(t, "a\r\nb\rc\r\n", UTF16LE)))
	if got != "a\nb\rc\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReplacementKeepsEveryOtherByte(t *testing.T) {
	for _, tt := range []struct{ name, raw, want string }{
		{"BOM", bomUTF8 + "é 8 é", bomUTF8 + "é dix€ é"},
		{"Windows-1252", "\xe9\x81 8 \xe9", "\xe9\x81 dix\x80 \xe9"},
		{"mixed", "\xe9— 8 \xe9", "\xe9— dix€ \xe9"},
		{"UTF-16", bomUTF16BE + mustEncode(t, "🚀 8 é", UTF16BE), bomUTF16BE + mustEncode(t, "🚀 dix€ é", UTF16BE)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			raw := []byte(tt.raw)
			text, enc, _ := Decode(raw, nil)
			at := bytes.IndexByte(text, '8')
			got := tt.raw[:RawOffset(raw, enc, at)] + mustEncode(t, "dix€", enc) + tt.raw[RawOffset(raw, enc, at+1):]
			if got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestEncodeRefusesWhatTheFileCannotHold(t *testing.T) {
	for _, s := range []string{"→", "\u0080", "Ł"} {
		if raw, err := Encode(s, Windows1252); err == nil {
			t.Errorf("Encode(%q) = %q, want an error", s, raw)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a—", "caf\xe9\x81", "\xff\xfea\x00\x3d", bomUTF8 + "\xe9", strings.Repeat("é—🚀", 40)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		checkValid(t, raw)
		text, enc, err := Decode(raw, nil)
		if err != nil {
			return
		}
		if !utf8.Valid(text) || RawOffset(raw, enc, len(text)) != len(raw) {
			t.Fatalf("decoded to %q, which ends at raw offset %d", text, RawOffset(raw, enc, len(text)))
		}
		lossless := enc != MixedUTF8 && !bytes.Contains(text, []byte("\ufffd"))
		if body := raw[RawOffset(raw, enc, 0):]; lossless && mustEncode(t, string(text), enc) != string(body) {
			t.Fatalf("%q does not encode back to %q", text, body)
		}
	})
}
