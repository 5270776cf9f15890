package schema

import (
	"maps"
	"testing"
)

func TestDrizzleMeta(t *testing.T) {
	f := files{
		"d/meta/_journal.json":      `{"entries": [{"idx": 0, "tag": "0000_a"}, {"idx": 1, "tag": "0001_by_hand"}, {"idx": 2, "tag": "0002_c"}, {"idx": 3, "tag": "20240101_d"}]}`,
		"d/meta/0000_snapshot.json": `{"tables": {"public.t": {"columns": {"a": {}, "b": {}}}, "public.u": {"columns": {}}}}`,
		"d/meta/0002_snapshot.json": `{"tables": {"public.v": {"columns": {"c": {}}}}, "_meta": {
			"tables": {"\"public\".\"t\"": "\"public\".\"v\""}, "columns": {"\"public\".\"v\".\"a\"": "\"public\".\"v\".\"c\""}}}`,
		"d/meta/20240101_snapshot.json": `{"tables": {"public.v": {"columns": {"d": {}}}}, "views": {"public.u": {}},
			"_meta": {"columns": {"\"public\".\"v\".\"c\"": "\"public\".\"v\".\"d\""}}}`,
		"d/meta/99999999_snapshot.json": `{"tables": {"not in the journal": {"columns": {}}}}`,
	}
	state, err := Build(f.tree(t), Sources{Schema: Source{kindDrizzle, "d"}})
	must(t, err)
	if got := describe(state.Tables); got != "v(d)" || len(state.Views) != 1 || !state.Owns("d/0001_by_hand.sql") {
		t.Errorf("tables are %q, and views %q", got, state.Views)
	}
	want := map[string]Removal{
		"public.t": {"d/0002_c.sql", 0, "public.v"}, "public.t::a": {"d/0002_c.sql", 0, "d"}, "public.t::b": {"d/0002_c.sql", 0, ""},
		"public.u": {"d/0002_c.sql", 0, ""}, "public.v::c": {"d/20240101_d.sql", 0, "d"},
	}
	if !maps.Equal(state.Removals, want) {
		t.Errorf("got  %v\nwant %v", state.Removals, want)
	}
}

func TestDrizzleMetaWithNoJournal(t *testing.T) {
	state, err := Build(files{
		"meta/8_snapshot.json":  `{`,
		"meta/9_snapshot.json":  `{"tables": {"T": {"columns": {"a": {}}}}}`,
		"meta/10_snapshot.json": `{"tables": {"T": {"columns": {"b": {}}}}, "_meta": {"columns": {"\"T\".\"a\"": "\"T\".\"b\""}}}`,
	}.tree(t), Sources{Schema: Source{kindDrizzle, "."}})
	must(t, err)
	if got := describe(state.Tables); got != "T(b)" || state.Removals["T::a"].NewName != "b" {
		t.Errorf("tables are %q, and removals %v", got, state.Removals)
	}
	wantNotices(t, state.Notices, "meta/8_snapshot.json:1: not valid JSON")
}
