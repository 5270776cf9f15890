package contracts

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhatTheHashesCover(t *testing.T) {
	for contract, want := range map[string]string{
		"a: 1":                                 "a: 1\n",
		"a: 1\n\n\n" + trailerLine + "\nb:\n":  "a: 1\n",
		"a: 1 " + trailerLine + "\nb:\n":       "a: 1 " + trailerLine + "\nb:\n",
		trailerLine + "\na: 1\n" + trailerLine: "\n",
	} {
		if got := string(aboveTrailer([]byte(contract))); got != want {
			t.Errorf("contract %q: got %q, want %q", contract, got, want)
		}
	}
	fences := strings.NewReplacer("{", "<!-- normative -->", "}", "<!-- /normative -->")
	for spec, want := range map[string]string{
		"x{\n\n a\n}y{b}z{c":                   " a\nb\n",
		"x{}":                                  "\n",
		"}a{":                                  "}a{",
		"a\n## Changelog\nb\n### c\n":          "a\n",
		"a\n## 9. Changelog \n\nb\n## Next\nc": "a\n## Next\nc",
		"a\n## Changelog\n\n## Next\n":         "a\n## Next\n",
		"a\n### Changelog\n## Changelog notes\nb": "a\n### Changelog\n## Changelog notes\nb",
		"{a\n## Changelog\nb}":                    "a\n## Changelog\nb\n",
	} {
		if got := string(normative([]byte(fences.Replace(spec)))); got != fences.Replace(want) {
			t.Errorf("spec %q: got %q, want %q", spec, got, want)
		}
	}
}

const awkward = `note: "é\u2028 identifier: wrong"
shared: &shared {identifier: &id merged}
system_grounding:
  artifacts:
    - {kind: "é🚗", identifier: "quoted"}
    - identifier: plain # comment
    - identifier: !!str 'str'
    - identifier: >-
        folded
    - <<: *shared
    - identifier: *id
    - *shared
`

func TestArtifacts(t *testing.T) {
	for _, text := range []string{awkward, strings.ReplaceAll(awkward, "\n", "\r\n"), strings.Replace(awkward, `\u2028`, "\u2028", 1)} {
		var want []Artifact
		for _, id := range []string{"merged", "quoted", "plain", "str", "folded"} {
			want = append(want, Artifact{id, strings.LastIndex(text, id)})
		}
		if got := Artifacts([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	const escaped = `system_grounding: {artifacts: [{identifier: "\x61"}]}`
	if got := Artifacts([]byte(escaped)); !slices.Equal(got, []Artifact{{"a", strings.IndexByte(escaped, '"')}}) {
		t.Errorf("got %v", got)
	}
	for _, text := range []string{"", "a: 1", "system_grounding: {artifacts: []}", awkward + "]", "&a {<<: *a}"} {
		if got := Artifacts([]byte(text)); got != nil {
			t.Errorf("%q has %v", text, got)
		}
	}
}

func FuzzContract(f *testing.F) {
	f.Add(awkward)
	f.Add(authorize("spec.md", "<!-- normative -->a<!-- /normative -->", grounded))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse([]byte(text))
		for _, a := range Artifacts([]byte(text)) {
			if a.Offset > len(text) || err == nil && c.authorized && !slices.Contains(c.identifiers, a.Identifier) {
				t.Errorf("%+v is not of %+v", a, c)
			}
		}
		if utf8.ValidString(text) && !strings.Contains(text, "\r") {
			windows := []byte(strings.ReplaceAll(text, "\n", "\r\n"))
			for _, covered := range []func([]byte) []byte{aboveTrailer, normative} {
				if !(file{windows, windows}).hashHolds(sha256Hex(covered([]byte(text))), covered) {
					t.Error("CRLF breaks a hash")
				}
			}
		}
	})
}
