package config

import (
	"strings"
	"testing"
)

func TestDrift(t *testing.T) {
	for source, want := range map[string]Drift{
		"[drift]\nschema = 'sql:db/m'\nmodules = 'src'":                      {Source{"sql", "db/m", 2}, Source{"fs-tree", "src", 3}},
		"[drift]\nschema = 'none'\nmodules = 'fs-tree:src'":                  {Source{"none", "", 2}, Source{"fs-tree", "src", 3}},
		"[drift]\nschema_source = {kind = 'drizzle-meta', path = 'd'}":       {Schema: Source{"drizzle-meta", "d", 2}},
		"[drift.module_source]\nkind = 'fs-tree'\npath = 'src'":              {Modules: Source{"fs-tree", "src", 1}},
		"[drift]\nschema = 'db/migrations'\nmodule_source = {kind = 'none'}": {Source{"", "db/migrations", 2}, Source{"none", "", 3}},
	} {
		if got, err := Parse("c", []byte(source)); err != nil || got.Drift != want {
			t.Errorf("%q gave %+v, %v, want %+v", source, got, err, want)
		}
	}
}

func TestDriftErrors(t *testing.T) {
	for source, want := range map[string]string{
		"drift = 'sql:m'":                                  `c:1: "drift" has a string`,
		"[drift]\nschemas = 'sql:m'":                       `c:2: unknown key "schemas" in a drift table; did you mean "schema"?`,
		"[drift]\nschema = ''":                             `c:2: "schema" has an empty string`,
		"[drift]\nmodules = ['a']":                         `c:2: "modules" has a list`,
		"[drift]\nschema_source = {kind = 'sql', dir = 1}": `c:2: unknown key "dir"`,
		"[drift]\nschema = 'none'\nschema_source = 'none'": "c:3: \"schema\" and \"schema_source\" set the same thing",
	} {
		if _, err := Parse("c", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", source, err, want)
		}
	}
}
