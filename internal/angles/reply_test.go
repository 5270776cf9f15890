package angles

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const goodReply = `{"angle": "x", "findings": [{"title": "t", "locations": ["a.go:1"], "evidence": "e", "severity": "high"}]}`

func slip(old, written string) string { return strings.Replace(goodReply, old, written, 1) }

var replies = []struct{ name, reply, evidence, refusal string }{
	{"bare", goodReply, "e", ""},
	{"chatter", "I saw {a: 1} and it's {odd.\n```json\n" + goodReply + "\n```\nDone {}.", "e", ""},
	{"after a draft", `{"findings": []} or rather ` + goodReply, "e", ""},
	{"wrapped", `{"result": ` + goodReply + `}`, "e", ""},
	{"trailing commas", slip(`"}]}`, `",},],}`), "e", ""},
	{"comments", slip(`"x",`, "\"x\", // mine\n /* all */"), "e", ""},
	{"single quotes", strings.ReplaceAll(goodReply, `"`, `'`), "e", ""},
	{"curly quotes", slip(`"e"`, `“e”`), "e", ""},
	{"bare key", slip(`"findings"`, `findings`), "e", ""},
	{"capitals", slip(`"severity": "high"`, `"Severity": "HIGH"`), "e", ""},
	{"one location", slip(`"locations": ["a.go:1"]`, `"location": "a.go:1"`), "e", ""},
	{"location as an object", slip(`"a.go:1"`, `{"file": "a.go", "line": 1}`), "e", ""},
	{"no oracle", slip(`"e"`, `"e", "oracle": None`), "e", ""},
	{"raw line end", slip(`"e"`, "\"a\n\tb\""), "a\n\tb", ""},
	{"regex escape", slip(`"e"`, `"a\.b\\"`), `a\.b\`, ""},
	{"inner quotes", slip(`"e"`, `"f("a") + 1"`), `f("a") + 1`, ""},
	{"syntax in a string", slip(`"e"`, `"`+"```"+` // x, ] \"findings\": }"`), "``` // x, ] \"findings\": }", ""},

	{"empty", " \n", "", "empty"},
	{"prose", "No findings.", "", "no JSON object"},
	{"cut off", goodReply[:60], "", "cut off"},
	{"cut off after a draft", `{"findings": []} ` + goodReply[:60], "", "cut off"},
	{"null", `{"findings": null}`, "", "null"},
	{"not a list", `{"findings": "none"}`, "", "cannot be a JSON string"},
	{"no title", slip(`"t"`, `" "`), "", "title"},
	{"no location", slip(`"a.go:1"`, ``), "", "locations"},
	{"no evidence", slip(`"e"`, `""`), "", "evidence"},
	{"odd severity", slip(`high`, `spicy`), "", "severity"},
	{"open braces", strings.Repeat(`{"a":`, 500), "", "never closed"},
}

func TestParseReport(t *testing.T) {
	for _, tt := range replies {
		t.Run(tt.name, func(t *testing.T) {
			r, err := parseReport(tt.reply)
			if tt.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), tt.refusal) {
					t.Fatalf("got %v, want an error with %q", err, tt.refusal)
				}
				return
			}
			want := []claim{{Title: "t", Locations: texts{"a.go:1"}, Severity: High, work: work{Evidence: prose(tt.evidence)}}}
			if err != nil || !reflect.DeepEqual(r.Findings, want) {
				t.Errorf("got %+v, %v, want %+v", r.Findings, err, want)
			}
		})
	}
}

func FuzzParseReport(f *testing.F) {
	for _, tt := range replies {
		f.Add(tt.reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		_, _ = parseVerdict(reply)
		if r, err := parseReport(reply); err == nil {
			for _, c := range r.Findings {
				if c.Title == "" || len(c.Locations) == 0 || c.Evidence == "" || c.Severity.rank() < 0 {
					t.Errorf("accepted %+v", c)
				}
			}
		}
		// Mending must not change what was valid, whatever a string holds.
		evidence := "<" + string([]rune(reply)) + ">"
		quoted, _ := json.Marshal(evidence)
		r, err := parseReport("Found it:\n```json\n" + slip(`"e"`, string(quoted)) + "\n```")
		if err != nil || string(r.Findings[0].Evidence) != evidence {
			t.Errorf("got %+v, %v, want evidence %q", r.Findings, err, evidence)
		}
	})
}
