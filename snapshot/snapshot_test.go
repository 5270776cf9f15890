package snapshot

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/text"
)

func mustParse(t *testing.T, data []byte) *Snapshot {
	t.Helper()
	s, err := Parse("s.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Python wrote the sample, so this holds our escapes and key order to its bytes.
func TestStoredSample(t *testing.T) {
	sample, err := os.ReadFile("../testdata/formats/snapshot-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	sample = bytes.ReplaceAll(sample, []byte("\r\n"), []byte("\n"))
	s := New(map[string][]string{
		"public.orders": {"total", "id", "total"},
		"public.empty":  nil,
		"public.\uff56": {"🚗", "\uffff", "é"},
		"public.🚗":      {"a\x7f", "<&>/", `q"\`, "\b\f\n\r\t\x01\u2028"},
	}, []string{"web", "billing"})
	if got := s.Marshal(); !bytes.Equal(got, sample) {
		t.Errorf("got\n%s", got)
	}
	if got := mustParse(t, sample); !reflect.DeepEqual(got, s) {
		t.Errorf("got %+v", got)
	}
}

func TestSignaturesOfAgenticFoundry(t *testing.T) {
	for _, name := range []string{"base", "head", "unconfigured"} {
		data, err := os.ReadFile("../../shared/data/contracts/" + name + ".json")
		if err != nil {
			t.Skip("the sample snapshots are not in ../shared, beside the checkout")
		}
		if s := mustParse(t, data); !s.SignatureMatches() {
			t.Errorf("%s: signed %s, want %s", name, s.sign(), s.Signature)
		}
	}
}

func TestNilIsNotGrounded(t *testing.T) {
	for want, s := range map[[3]bool]*Snapshot{
		{false, false, false}: New(nil, nil),
		{true, false, true}:   New(map[string][]string{}, nil),
		{false, true, true}:   New(nil, []string{}),
	} {
		if got := [3]bool{s.SchemaGrounded, s.ModuleGrounded, s.GroundingConfigured}; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAnyNamesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "é", "\xe9", "\xff", "\x00", `"`, `\`, "🚗", "\uffff", "\x7f"}
	names := func() (list []string) {
		for range random.IntN(4) {
			list = append(list, parts[random.IntN(len(parts))]+parts[random.IntN(len(parts))])
		}
		return list
	}
	for range 500 {
		tables := map[string][]string{}
		for _, table := range names() {
			tables[table] = names()
		}
		s := New(tables, names())
		if got := mustParse(t, s.Marshal()); !reflect.DeepEqual(got, s) || !got.SignatureMatches() {
			t.Fatalf("got %+v, want %+v", got, s)
		}
	}
}

func TestEveryWayOfSaving(t *testing.T) {
	s := New(map[string][]string{"café": {"id"}}, nil)
	saved := strings.NewReplacer(`\u00e9`, "é", "\n", "\r\n").Replace(string(s.Marshal()))
	for enc, bom := range map[text.Encoding]string{text.UTF8: "\ufeff", text.UTF16LE: "\ufeff", text.UTF16BE: "\ufeff", text.Windows1252: ""} {
		data, err := text.Encode(bom+saved, enc)
		if err != nil {
			t.Fatal(err)
		}
		if got := mustParse(t, data); !reflect.DeepEqual(got, s) {
			t.Errorf("encoding %d: got %+v", enc, got)
		}
	}
}

func TestEditsBreakTheSignatureButNotTheParse(t *testing.T) {
	data := string(New(nil, []string{"web"}).Marshal())
	if mustParse(t, []byte(strings.Replace(data, "web", "api", 1))).SignatureMatches() {
		t.Error("an edited snapshot has a matching signature")
	}
	if s := mustParse(t, []byte(strings.Replace(data, "{", `{"note": {"modules": [1]},`, 1))); !s.SignatureMatches() {
		t.Errorf("an unknown key changed the snapshot to %+v", s)
	}
}

func TestFaults(t *testing.T) {
	good := string(New(map[string][]string{"t": {"id"}}, []string{}).Marshal())
	edit := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for data, want := range map[string]string{
		" \n":                               ":1: the snapshot is empty",
		"\x00\x00\x01":                      ": cannot be read as text",
		good[:40]:                           ":3: not valid JSON, or cut short",
		good + good:                         ":17: not valid JSON (",
		"null":                              ":1: the snapshot is null, but must be an object",
		"[]":                                ":1: the snapshot is a list, but must be an object",
		`{"a": 0, "schema_version": 2}`:     ": schema_version is 2, and this driftsweep reads 1; upgrade",
		edit(": 1", ": 0"):                  ":2: schema_version is 0, but must be 1",
		edit(": 1", `: "1"`):                ":2: schema_version is a string",
		edit(": 1", ": true"):               ":2: schema_version is true",
		edit("true", "1"):                   ":3: schema_grounded is 1, but must be true or false",
		edit("[]", "null"):                  ":14: modules is null, but must be a list of strings",
		edit("[]", "{}"):                    ":14: modules is an object",
		edit("[]", `[], "modules": []`):     `:14: the snapshot has "modules" twice`,
		edit("modules", "Modules"):          `:16: the snapshot has no "modules"`,
		edit(`"id"`, "null"):                `:9: an item of entities["t"].columns is null`,
		edit("columns", "fields"):           `:12: entities["t"] has no "columns"`,
		edit(`"t": {`, `"u": null, "t": {`): `:7: entities["u"] is null`,
	} {
		s, err := Parse("s.json", []byte(data))
		if s != nil || err == nil || !strings.HasPrefix(err.Error(), "s.json"+want) || !strings.HasSuffix(err.Error(), remake) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for size := range len(good) - 1 {
		if _, err := Parse("s.json", []byte(good[:size])); err == nil {
			t.Errorf("the first %d bytes parse", size)
		}
	}
}

func TestDropped(t *testing.T) {
	tables := map[string][]string{"cars": {"id", "vin"}, "users": {"fax", "id"}}
	base := New(tables, []string{"cars", "web"})
	for _, tt := range []struct {
		name string
		head *Snapshot
		want []string
	}{
		{"same", base, nil},
		{"additions", New(map[string][]string{"cars": {"id", "vin", "x"}, "users": {"fax", "id"}, "y": nil}, []string{"api", "cars", "web"}), nil},
		{"drops and a rename", New(map[string][]string{"users": {"id", "phone"}}, []string{}), []string{"cars", "cars::id", "cars::vin", "users::fax", "web"}},
		{"tables not looked for", New(nil, []string{"cars"}), []string{"web"}},
		{"modules not looked for", New(tables, nil), nil},
		{"unconfigured", &Snapshot{SchemaGrounded: true}, nil},
	} {
		if got := Dropped(base, tt.head); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(New(map[string][]string{"é": {"id"}}, []string{"web"}).Marshal())
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("s.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.json:") {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		var again Snapshot
		if err := json.Unmarshal(s.Marshal(), &again); err != nil || !reflect.DeepEqual(&again, s) {
			t.Errorf("got %+v, %v; want %+v", again, err, s)
		}
	})
}
