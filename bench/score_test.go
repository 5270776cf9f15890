package main

import (
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	r := revision{Repo: "o/r", Commit: "abcdef012"}
	count := func(line int, label string) labelledCase {
		return labelledCase{revision: r, Path: "a.md", Line: line, Kind: "count", Label: label, Claimed: []byte("8")}
	}
	said := func(line int, level, claimed string) reportedFinding {
		return reportedFinding{Rule: "PF-03", Level: level, Path: "a.md", Line: line, Claimed: claimed, Message: "m"}
	}
	cases := []labelledCase{count(1, "stale"), count(2, "stale"), count(3, "not_a_claim"), count(4, "true_claim")}
	// Line 2 has a finding, but about another number.
	found := []reportedFinding{said(1, "error", "8"), said(2, "error", "9"), said(3, "warning", "8"), said(4, "note", "8"), said(5, "error", "8")}
	var out strings.Builder
	if err := score(cases, map[revision][]reportedFinding{r: found}).print(&out); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"PF-03 count error 1.00 (1/1) 0.50 (1/2)", "counts and versions warning 0.50 (1/2) 0.50 (1/2)",
		"Misses: 1 o/r@abcdef0 a.md:2 not reported", "False alarms: 1 o/r@abcdef0 a.md:3 warning", "no label: 1 o/r@abcdef0 a.md:5 error",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}
