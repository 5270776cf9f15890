package exempt_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/plain/plaintest"
)

const hash = "0123456789abcdef"

func parse(t testing.TB, data []byte) *exempt.List {
	t.Helper()
	list, err := exempt.Parse("x.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func readSample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func ExampleList_Find() {
	var list exempt.List
	list.Add(exempt.Entry{
		Path: "README.md", PatternID: "PF-01", LineHash: exempt.LineHash("Their pack has 5 skills."),
		Reason: "counts another project's skills",
	})
	for _, line := range []string{"  Their pack has 5 skills.\r", "Our pack has 5 skills."} {
		_, ok := list.Find("README.md", "PF-01", exempt.LineHash(line))
		fmt.Println(ok)
	}
	// Output:
	// true
	// false
}

func TestVersion1Sample(t *testing.T) {
	data := readSample(t, "exemptions-v1.json")
	list := parse(t, data)
	want := []exempt.Entry{
		{Path: "README.md", PatternID: "PF-01", LineHash: exempt.LineHash("This pack ships eight skills."),
			Reason: "counts the skills of <another> pack & not ours", AcceptedOn: "2026-12-25", Expires: "2027-03-25"},
		{Path: "docs/café.md", PatternID: "no-raw-timeout", LineHash: "00ff00ff00ff00ff",
			Reason: "accepted on adoption", AcceptedOn: "2026-12-25", Expires: "2027-03-25", Bulk: true},
	}
	if got := list.Entries(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := list.Marshal(); !bytes.Equal(got, data) {
		t.Errorf("rewriting changed the file:\n%s", got)
	}
}

func TestLegacySample(t *testing.T) {
	data := readSample(t, "exemptions-legacy.json")
	list := parse(t, data)
	for i, path := range []string{"pack/README.md", "pack/README.md", "docs/tools.md", "docs/tools.md"} {
		rule := fmt.Sprintf("PF-0%d", i+1)
		if e, ok := list.Find(path, rule, strings.Repeat(rule[4:], 16)); !ok || e.Expired(time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)) {
			t.Errorf("for %s, found %+v, %v", rule, e, ok)
		}
	}
	sortedLines := func(data []byte) []string { return slices.Sorted(strings.Lines(string(data))) }
	if got := list.Marshal(); !slices.Equal(sortedLines(got), sortedLines(data)) {
		t.Errorf("rewriting did more than sort:\n%s", got)
	}
}

func TestRule(t *testing.T) {
	for id, want := range map[string]string{
		"PF-collection-skills": "PF-01", "PF-collection-skills-word": "PF-01",
		"PF-collection-rules": "PF-02", "PF-collection-rules-word": "PF-02",
		"PF-collection-skillsets": "PF-03", "PF-collection-word": "PF-03",
		"PF-version-literal": "PF-04", "PF-05": "PF-05", "my-collection-skills": "my-collection-skills",
	} {
		if got := (exempt.Entry{PatternID: id}).Rule(); got != want {
			t.Errorf("%s is %s, want %s", id, got, want)
		}
	}
}

func TestExpired(t *testing.T) {
	for when, want := range map[string]bool{
		"2027-03-24T12:00:00Z": false, "2027-03-25T23:59:59Z": false, "2027-03-26T00:00:00Z": true,
		"2027-03-26T08:00:00+09:00": false,
	} {
		now, err := time.Parse(time.RFC3339, when)
		if got := (exempt.Entry{Expires: "2027-03-25"}).Expired(now); err != nil || got != want {
			t.Errorf("at %s, Expired = %v (%v)", when, got, err)
		}
	}
}

func TestZeroList(t *testing.T) {
	var list exempt.List
	if _, ok := list.Find("a.md", "PF-01", hash); ok || len(list.Entries()) > 0 || list.Remove(func(exempt.Entry) bool { return true }) != nil {
		t.Error("the zero List has entries")
	}
	if got := string(list.Marshal()); got != "{\n  \"exemptions\": []\n}\n" {
		t.Errorf("got %q", got)
	}
}

func TestEntriesThatShareAKey(t *testing.T) {
	list := parse(t, []byte(`{"exemptions": [
		{"path": "a.md", "pattern_id": "PF-01", "line_hash": "`+hash+`", "reason": "first", "expires": "2020-01-01"},
		{"path": "a.md", "pattern_id": "PF-collection-skills", "line_hash": "`+hash+`", "reason": "never"},
		{"path": "./a.md", "pattern_id": "PF-01", "line_hash": "`+hash+`", "reason": "later", "expires": "2030-01-01", "owner": "kim"}]}`))
	wantFound := func(reason string, entries int) {
		t.Helper()
		if e, _ := list.Find("a.md", "PF-01", hash); e.Reason != reason || len(list.Entries()) != entries {
			t.Errorf("found %+v in %+v", e, list.Entries())
		}
	}
	wantFound("never", 3)
	for _, miss := range [][3]string{{"A.md", "PF-01", hash}, {"a.md", "PF-02", hash}, {"a.md", "PF-01", "ffffffffffffffff"}} {
		if _, ok := list.Find(miss[0], miss[1], miss[2]); ok {
			t.Errorf("found %v", miss)
		}
	}

	if removed := list.Remove(func(e exempt.Entry) bool { return e.Expires == "" }); len(removed) != 1 || removed[0].Reason != "never" {
		t.Errorf("removed %+v", removed)
	}
	wantFound("later", 2)

	list.Add(exempt.Entry{Path: "a.md", PatternID: "PF-01", LineHash: hash, Reason: "renewed", Expires: "2025-01-01"})
	wantFound("renewed", 1)
	if !bytes.Contains(list.Marshal(), []byte(`"owner": "kim"`)) {
		t.Errorf("renewing lost a key:\n%s", list.Marshal())
	}
}

func TestAddedEntriesSurviveSavingInAnyOrder(t *testing.T) {
	var entries []exempt.Entry
	for s := range plaintest.Awkward(500) {
		entries = append(entries, exempt.Entry{Path: s + ".md", PatternID: "PF-03", LineHash: exempt.LineHash(fmt.Sprint(len(entries))), Reason: "x" + s})
	}
	var list, shuffled exempt.List
	list.Add(entries...)
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(entries)) {
		shuffled.Add(entries[i])
	}
	if !bytes.Equal(list.Marshal(), shuffled.Marshal()) {
		t.Error("the order of adding changes the file")
	}
	saved := parse(t, list.Marshal())
	for _, e := range entries {
		if found, _ := saved.Find(e.Path, e.PatternID, e.LineHash); found.Reason != string([]rune(e.Reason)) {
			t.Errorf("%+v came back as %+v", e, found)
		}
	}
}

func Benchmark100kEntries(b *testing.B) {
	var list exempt.List
	for i := range 100_000 {
		list.Add(exempt.Entry{Path: fmt.Sprintf("docs/%d.md", i), PatternID: "PF-03", LineHash: hash, Reason: "adopted", AcceptedOn: "2026-12-25", Expires: "2027-03-25"})
	}
	data := list.Marshal()
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"Parse", func() { parse(b, data) }},
		{"Marshal", func() { list.Marshal() }},
		{"Find", func() { list.Find("docs/777.md", "PF-03", hash) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.run()
			}
		})
	}
}
