package exempt_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/preflight/preflight/exempt"
)

const oneEntry = `{"exemptions": [
 {
  "path": "docs/a.md",
  "pattern_id": "PF-03",
  "line_hash": "0123456789abcdef",
  "reason": "fine",
  "expires": "2027-03-25"
 }
]}
`

func edited(from, to string) string { return strings.Replace(oneEntry, from, to, 1) }

func TestErrors(t *testing.T) {
	for _, tt := range []struct{ source, want string }{
		{"", "x.json:1: the file is empty"},
		{"\ufeff \r\n", "x.json:1: the file is empty"},
		{"\x00\x00\x01\x02", "x.json:1: cannot be read as text"},
		{edited(`"2027-03-25"`, `"2027-03-25",`), "x.json:8: not valid JSON"},
		{edited(`docs/a`, `docs\a`), "x.json:3: not valid JSON"},
		{edited("]}\n", ""), "x.json:8: not valid JSON"},
		{oneEntry + "{}", "x.json:10: not valid JSON"},
		{edited(`  "reason"`, "<<<<<<< HEAD\n  \"reason\""), "x.json:6: a merge conflict"},
		{"\n[]", "x.json:2: the file holds a list"},
		{`{"name": "package"}`, `x.json:1: there is no "exemptions" key`},
		{`{"exemptions": {}}`, `x.json:1: "exemptions" is an object; make it a list`},
		{edited("]}", `], "exemptions": []}`), `x.json:9: "exemptions" appears twice`},
		{edited("]}", `, "a.md"]}`), "x.json:9: an exemption is a string"},
		{edited(`"PF-03"`, "3"), `x.json:4: "pattern_id" is a number; make it a string`},
		{edited(`"fine"`, `"fine", "bulk": "yes"`), `x.json:6: "bulk" is a string; make it true or false`},
		{edited(`"fine"`, `"fine", "path": "b.md"`), `x.json:6: "path" appears twice`},
		{edited(`"path"`, `"Path"`), `x.json:2: an exemption has no "path"`},
		{edited(`"PF-03"`, "null"), `x.json:2: an exemption has no "pattern_id"`},
		{edited(`"line_hash"`, `"hash"`), `x.json:2: an exemption has no "line_hash"`},
		{edited("fine", "  "), `x.json:6: an exemption has no "reason"; say why`},
		{edited("abcdef", "abcde"), `x.json:5: "line_hash" is malformed`},
		{edited("789", "7x9"), `x.json:5: "line_hash" is malformed`},
		{edited("2027-03-25", "2027-02-30"), `x.json:7: "expires" is malformed ("2027-02-30")`},
		{edited(`"fine"`, `"fine", "accepted_on": "2026-1-5"`), `x.json:6: "accepted_on" is malformed`},
	} {
		if _, err := exempt.Parse("x.json", []byte(tt.source)); err == nil || !strings.HasPrefix(err.Error(), tt.want) {
			t.Errorf("got %v, want %s\n%s", err, tt.want, tt.source)
		}
	}
}

func TestSlipsChangeNothing(t *testing.T) {
	want := parse(t, []byte(oneEntry)).Marshal()
	for _, source := range []string{
		edited("docs/a.md", `.\\docs\\a.md`),
		edited("docs/a.md", " ./docs//a.md "),
		edited("abcdef", "ABCDEF "),
		edited("PF-03", " PF-03"),
		edited("2027-03-25", "2027-03-25 "),
		edited(`"path"`, `"p\u0061th"`),
		edited(`"fine"`, `"fine", "accepted_on": null, "bulk": false`),
	} {
		if got := parse(t, []byte(source)).Marshal(); !bytes.Equal(got, want) {
			t.Errorf("%s\nbecame\n%s", source, got)
		}
	}
}

func TestEncodings(t *testing.T) {
	want := readSample(t, "exemptions-v1.json")
	for _, enc := range []encoding.Encoding{
		unicode.UTF8BOM, charmap.ISO8859_1,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		data, err := enc.NewEncoder().Bytes(bytes.ReplaceAll(want, []byte("\n"), []byte("\r\n")))
		if err != nil {
			t.Fatal(err)
		}
		if got := parse(t, data).Marshal(); !bytes.Equal(got, want) {
			t.Errorf("from %v:\n%s", enc, got)
		}
	}
}

func TestUnknownKeysKeepTheirOrderAndSpelling(t *testing.T) {
	for source, want := range map[string]string{
		`{"z":1.50,"exemptions":[],"a":{"y":["],:\"",12345678901234567890],"x":"<\u00e9>"}}`: "",
		`{"_note":"empty"}`: `{"_note":"empty","exemptions":[]}`,
	} {
		if want == "" {
			want = source
		}
		if got := strings.Join(strings.Fields(string(parse(t, []byte(source)).Marshal())), ""); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(oneEntry))
	f.Add(readSample(f, "exemptions-v1.json"))
	f.Add(readSample(f, "exemptions-legacy.json"))
	helpful := regexp.MustCompile(`(?s)^x\.json:[1-9]\d*: .+; .+`)
	f.Fuzz(func(t *testing.T, data []byte) {
		list, err := exempt.Parse("x.json", data)
		if err != nil {
			if !helpful.MatchString(err.Error()) {
				t.Fatalf("no place or way out in %q", err)
			}
			return
		}
		if saved := list.Marshal(); !bytes.Equal(parse(t, saved).Marshal(), saved) {
			t.Fatalf("saving twice changes\n%s", saved)
		}
	})
}
