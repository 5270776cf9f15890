package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../schemas/config.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// wantVerdict holds the schema and the reader to the same answer.
func wantVerdict(t *testing.T, schema *jsonschema.Schema, source string, valid bool) {
	t.Helper()
	document := map[string]any{}
	if err := toml.Unmarshal([]byte(source), &document); err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	if err := schema.Validate(document); (err == nil) != valid {
		t.Errorf("%q: the schema gave %v, want valid = %t", source, err, valid)
	}
	if _, err := Parse(FileName, []byte(source)); (err == nil) != valid {
		t.Errorf("%q: the reader gave %v, want valid = %t", source, err, valid)
	}
}

func TestSchemaAcceptsTheSampleAndTheDocs(t *testing.T) {
	schema := compileSchema(t)
	wantVerdict(t, schema, string(readSample(t)), true)

	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	fence, blocks := regexp.MustCompile("(?ms)^ *```toml\r?\n(.*?)^ *```"), 0
	for _, page := range append(pages, "../../README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range fence.FindAllSubmatch(content, -1) {
			blocks++
			t.Run(filepath.Base(page), func(t *testing.T) { wantVerdict(t, schema, string(block[1]), true) })
		}
	}
	if blocks == 0 {
		t.Error("found no TOML block in the docs")
	}
}

func TestSchemaAndReaderAgreeOnNearMisses(t *testing.T) {
	const (
		collection = "[[collection]]\nname = 'a'\n"
		version    = "[[version]]\nname = 'a'\n"
		rule       = "[[rule]]\nid = 'a'\nmessage = 'm'\n"
	)
	schema := compileSchema(t)
	for _, c := range []struct{ hit, miss string }{
		{"exclude = ['a']", "excludes = ['a']"},
		{"include = ['a']", "include = 'a'"},
		{"include = []", "include = [' ']"},
		{"discover = false", "discover = 'false'"},
		{"exemptions = 'a'", "exemptions = ''"},
		{"fail_on = 'never'", "fail_on = 'off'"},
		{"levels.PF-03 = 'off'", "levels.PF-03 = 'never'"},
		{"sweep.days = 1", "sweep.days = 0"},
		{"sweep.days = 2", "sweep.days = 2.5"},
		{"sweep.commits = 10000", "sweep.commits = 10001"},
		{"drift.schema = 'sql:db'", "drift.schema = ['sql:db']"},
		{"drift.schema_source.path = 'db'", "drift.schema_source.dir = 'db'"},
		{"drift = {schema = 'none', module_source = 'a'}", "drift = {schema = 'none', schema_source = 'none'}"},
		{"drift = {modules = 'a'}", "drift = {modules = 'a', module_source = 'a'}"},
		{collection + "glob = 'a/*'", "[collection]\nname = 'a'\nglob = 'a/*'"},
		{collection + "glob = 'a/*'", "[[collection]]\nglob = 'a/*'"},
		{collection + "glob = 'a/*'", collection + "glob = 'a/*'\nfile = 'f'"},
		{collection + "file = 'f'\nkey = 'k'", collection + "file = 'f'"},
		{collection + "file = 'f'\npattern = 'p'", collection + "pattern = 'p'"},
		{collection + "file = 'f'\npattern = 'p'", collection + "file = 'f'\npattern = 'p'\nkey = 'k'"},
		{collection + "file = 'f'\nkey = 'k'\nexclude = []", collection + "file = 'f'\nkey = 'k'\nexclude = ['x']"},
		{version + "file = 'f'", version + "key = 'k'"},
		{version + "file = 'f'\npattern = '(v)'", version + "file = 'f'\npattern = '(v)'\nkey = 'k'"},
		{rule + "tokens = ['x']", rule + "tokens = []"},
		{rule + "tokens = ['x']", rule + "tokens = ['x']\nregex = 'x'"},
		{rule + "regex = 'x'\nlevel = 'note'", rule + "regex = 'x'\nlevel = 'off'"},
		{rule + "pattern = 'x'\nlanguage = 'go'", rule + "pattern = 'x'"},
		{rule + "query = '(x)'\nlanguage = 'go'", rule + "query = '(x)'"},
		{rule + "regex = 'x'", "[[rule]]\nid = 'a'\nregex = 'x'"},
		{"rule = [{id = 'pfx-1', message = 'm', regex = 'x'}]", "rule = [{id = 'pf-1', message = 'm', regex = 'x'}]"},
	} {
		wantVerdict(t, schema, c.hit, true)
		wantVerdict(t, schema, c.miss, false)
	}
}

func TestSchemaHasTheKeysOfTheReader(t *testing.T) {
	for key, property := range wantSameKeys(t, compileSchema(t), "%s") {
		compareTables(t, property, key+" = %s")
	}
}

// compareTables visits every table at or under a value. place is a config with
// %s where the value goes.
func compareTables(t *testing.T, schema *jsonschema.Schema, place string) {
	t.Helper()
	for _, part := range append([]*jsonschema.Schema{schema.Ref}, schema.AllOf...) {
		if part != nil {
			compareTables(t, part, place)
		}
	}
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		compareTables(t, items, fmt.Sprintf(place, "[%s]"))
	}
	if schema.Ref == nil && schema.AllOf == nil || schema.Properties != nil {
		for key, property := range wantSameKeys(t, schema, fmt.Sprintf(place, "{%s}")) {
			compareTables(t, property, fmt.Sprintf(place, "{"+key+" = %s}"))
		}
	}
}

// wantSameKeys learns the reader's keys from the list that it offers for an
// unknown one. It offers none where a table with fixed keys does not belong.
func wantSameKeys(t *testing.T, schema *jsonschema.Schema, place string) map[string]*jsonschema.Schema {
	t.Helper()
	source := fmt.Sprintf(place, "zzzzzzzzzzzz = 'note'")
	offered := ""
	if _, err := Parse(FileName, []byte(source)); err != nil && strings.Contains(err.Error(), "unknown key") {
		_, offered, _ = strings.Cut(err.Error(), "use one of ")
	}
	if described := strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "); described != offered {
		t.Errorf("in %q the schema has the keys [%s], and the reader [%s]", source, described, offered)
	}
	if offered != "" && schema.AdditionalProperties != false {
		t.Errorf("in %q the schema allows a key that the reader refuses", source)
	}
	return schema.Properties
}
