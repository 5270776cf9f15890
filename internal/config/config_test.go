package config

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func readSample(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("../../testdata/formats/config-v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantConfig(t *testing.T, source string, want Config) {
	t.Helper()
	want.Name = FileName
	got, err := Parse(FileName, []byte(source))
	if err != nil || !reflect.DeepEqual(*got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestVersion1Sample(t *testing.T) {
	want := Config{
		Include: []string{"*.yaml"}, Exclude: []string{"docs/archive/**", "/NOTES.md"},
		Discover: new(false), Exemptions: "tools/exemptions.json", FailOn: "warning",
		Levels: map[string]string{"PF-03": "warning", "PF-07": "off"}, LevelLines: map[string]int{"PF-03": 9, "PF-07": 10},
		Collections: []Collection{
			{Name: "skills", Nouns: []string{"abilities"}, Glob: "skills/*/SKILL.md", Exclude: []string{"skills/template"}, Line: 12},
			{Name: "commands", File: "cli/commands.go", Pattern: `(?m)^func run\w+`, Line: 18},
			{Name: "plugins", File: "marketplace.json", Key: "plugins", Line: 23},
		},
		Versions: []Version{
			{Name: "library", File: "package.json", Key: "version", Line: 28},
			{Name: "server", File: "server/version.go", Pattern: `Version = "([^"]+)"`, Line: 33},
			{Name: "spec", File: "VERSION", Line: 38},
		},
	}
	source := string(readSample(t))
	wantConfig(t, source, want)
	for _, enc := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		saved, err := enc.NewEncoder().String(regexp.MustCompile(`\r?\n`).ReplaceAllString(source, "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		wantConfig(t, saved, want)
	}
}

func TestDefaults(t *testing.T) {
	wantConfig(t, "", Config{})
	wantConfig(t, "# caf\xe9\nexclude = []", Config{})
	if !new(Config).Discovers() || !(&Config{Discover: new(true)}).Discovers() || (&Config{Discover: new(false)}).Discovers() {
		t.Error("discovery must be on unless it is turned off")
	}
}

func TestSlipsAndOtherSpellings(t *testing.T) {
	wantConfig(t, `exclude = [" ./a.md "]
exemptions = ' .\tools\x.json'
fail_on = "Never "
levels.PF-01 = " NOTE"
collection = [
  {name = " skills ", glob = " ./skills/*/"},
  {name = "steps", file = "./a..b.md", pattern = '^- '},
]
[[version]]
name = "skills"
file = "VERSION"`, Config{
		Exclude: []string{"./a.md"}, Exemptions: "tools/x.json", FailOn: "never",
		Levels: map[string]string{"PF-01": "note"}, LevelLines: map[string]int{"PF-01": 4},
		Collections: []Collection{{Name: "skills", Glob: "skills/*/", Line: 6}, {Name: "steps", File: "a..b.md", Pattern: "^- ", Line: 7}},
		Versions:    []Version{{Name: "skills", File: "VERSION", Line: 9}},
	})
}

func TestErrors(t *testing.T) {
	const (
		collection = "[[collection]]\nname = 'skills'\n"
		version    = "[[version]]\nname = 'app'\n"
	)
	for _, tt := range []struct{ source, start, wayOut string }{
		{"\x00\x00\x01\x02", "1: cannot be read as text", "UTF-8"},
		{"\nfail_on = never", "2: not valid TOML", "quotes"},
		{"exclude = [\n'a'\n", "2: not valid TOML", "lists in [ ]"},
		{"discover = true\ndiscover = false", "2: not valid TOML", "keep one"},
		{version + `pattern = "v(\d+)"`, "3: not valid TOML", "single quotes"},
		{"\n<<<<<<< HEAD\n", "2: a merge conflict", "delete the markers"},

		{"\nexlude = []", `2: unknown key "exlude"`, `did you mean "exclude"?`},
		{"Exclude = []", `1: unknown key "Exclude"`, `did you mean "exclude"?`},
		{"[[collections]]", `1: unknown key "collections"`, `did you mean "collection"?`},
		{"[tool.preflight]", `1: unknown key "tool"`, "use one of collection, discover"},
		{collection + "globs = 'a'", `3: unknown key "globs" in a collection table`, `did you mean "glob"?`},
		{collection + "[collection.extra]", `3: unknown key "extra"`, "use one of"},
		{version + "version = '1.2'", `3: unknown key "version"`, "use one of file"},
		{collection + "discover = false", `3: "discover" is under a table header`, "move it above"},
		{"[levels]\nfail_on = 'note'", `2: "fail_on" is under a table header`, "move it above"},

		{"exclude = 'docs'", `1: "exclude" has a string where it needs a list`, `exclude = ["`},
		{"include = [\n'a',\n3]", `3: "include" has a number where it needs a string`, "quotes"},
		{"discover = 'no'", `1: "discover" has a string where it needs true or false`, "no quotes"},
		{"exemptions = 2026-12-25", `1: "exemptions" has a date`, "quotes"},
		{"levels = []", `1: "levels" has a list`, "[levels]"},
		{"[collection]\nname = 'a'", `1: "collection" has a table`, "[[collection]]"},
		{"version = 1", `1: "version" has a number`, "[[version]]"},
		{"version = ['1']", `1: "version" has a string`, "[[version]]"},
		{"fail_on = 'warn'", `1: "fail_on" cannot be "warn"`, `did you mean "warning"?`},
		{"[levels]\nPF-01 = 'never'", `2: "PF-01" cannot be "never"`, "note, off"},
		{"[levels]\nPF-01 = false", `2: "PF-01" has true or false`, "note, off"},
		{collection + "nouns = [' ']", `3: "nouns" has an empty string`, "remove it"},

		{"exclude = ['a',\n'[b']", "2: in \"exclude\", the glob `[b` is malformed", "pair each"},
		{collection + `glob = 'skills\*.md'`, `3: in "glob"`, "with /"},
		{collection + "pattern = '(?=a)'", `3: "pattern" is not a valid regex`, "lookaround"},
		{version + "pattern = 'v1'", `3: "pattern" must have exactly one group, and has 0`, "(...)"},
		{version + "pattern = '(v)(1)'", `3: "pattern" must have exactly one group, and has 2`, "(?:...)"},

		{"exemptions = '/x.json'", `1: "exemptions" has the path`, "from the root"},
		{"exemptions = './'", `1: "exemptions" is the root`, "name a file"},
		{"include = ['../x']", `1: "include" has the path`, "from the root"},
		{version + `file = 'C:\x'`, `3: "file" has the path`, "from the root"},
		{version + `file = 'a\..\..\x'`, `3: "file" has the path`, "from the root"},
		{collection + "glob = '/skills/*'", `3: "glob" has the path`, "from the root"},

		{"\n[[collection]]\nglob = 'a'", "2: a collection has no name", "name ="},
		{collection, `1: collection "skills" does not say what to count`, "file and key"},
		{collection + "file = 'a'", `1: collection "skills" does not say`, "file and key"},
		{collection + "key = 'a'", `1: collection "skills" does not say`, "file and key"},
		{collection + "glob = 'a'\nkey = 'a'", `1: collection "skills" has more than one source`, "give one"},
		{collection + "file = 'a'\nkey = 'a'\npattern = 'a'", `1: collection "skills" has more than one`, "give one"},
		{"[[version]]\nfile = 'a'", "1: a version has no name", "name ="},
		{version, `1: version "app" has no file`, "file ="},
		{version + "file = 'a'\nkey = 'a'\npattern = '(a)'", `1: version "app" has both`, "keep one"},
		{collection + "glob = 'a'\n[[collection]]\nname = 'Skills '\nglob = 'b'", `4: collection "skills" is already defined on line 1`, "rename"},
		{strings.Repeat(version+"file = 'a'\n", 2), `4: version "app" is already defined on line 1`, "rename"},
	} {
		_, err := Parse("c.toml", []byte(tt.source))
		if err == nil || !strings.HasPrefix(err.Error(), "c.toml:"+tt.start) || !strings.Contains(err.Error(), tt.wayOut) {
			t.Errorf("%q\ngot  %v\nwant c.toml:%s … %s", tt.source, err, tt.start, tt.wayOut)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readSample(f))
	f.Add([]byte("a.b = [{c = [1, []]}]\n[[d.e]]\n[d.e.f]\n[d]\n"))
	f.Add([]byte("collection = [{name = 'a', glob = 'b'}]\nlevels = {a = 'off'}"))
	helpful := regexp.MustCompile(`(?s)^c\.toml:[1-9]\d*: .+; .+`)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse("c.toml", data); err != nil && !helpful.MatchString(err.Error()) {
			t.Fatalf("no place or way out in %q", err)
		}
	})
}
