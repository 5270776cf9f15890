package cite

import (
	"fmt"
	"strings"
	"testing"
)

func readerOf(content string) *Reader {
	r := NewReader(nil)
	r.files["f"] = strings.Split(content, "\n")
	return r
}

func TestQuoted(t *testing.T) {
	r := readerOf("We ship **12** skills in version 1.2.3\nThe `max retries` setting is 3 by default.\nfunc loadConfig() error {\n// It doesn't read\n// the 13 old files.\n---\n共有十二个技能可用")
	for _, c := range []struct {
		line     int
		evidence string
		want     bool
	}{
		{1, "We ship **12** skills in version 1.2.3", true},
		{1, `It says "We ship 12 skills", and should say "We ship 13 skills now".`, true},
		{1, "> We ship … version 1.2.3", true},
		{1, "`12 skills`", true},
		{1, "`12 skills` should be `13 skills`", true},
		{1, "We ship `12 skills` in version 1.2.4", false},
		{1, "The line We ship 12 skills in version 1.2.3 is stale.", true},
		{3, "```go\nfunc loadConfig() error {\n```", true},
		{5, "“It doesn’t read the 13 old files.”", true},
		{6, "`---`", true},
		{7, "共有十二个技能", true},
		{1, "", false},
		{1, "We ship 13 skills in version 1.2.3", false},
		{1, `"2 skills in version"`, false},
		{1, `"skills in version 1.2"`, false},
		{1, "We ship 12 skills in version 1.2.30", false},
		{1, `"We ship ... 13"`, false},
		{2, "We ship 12 skills in version 1.2.3", false},
		{9, "We ship 12 skills", false},
		{2, "The `max retries` setting is 5 by default.", false},
		{2, "`max retries` has \"gives up after an hour\"", false},
		{3, "`func loadConfig` says \"reads the home directory\"", false},
		{3, "`loadConfig()` has `return nil, errMissing`", false},
	} {
		if at, got := r.Quoted(Place{"f", c.line, c.line}, c.evidence); got != c.want || at.Line != c.line {
			t.Errorf("line %d, %q: got %v at %s", c.line, c.evidence, got, at)
		}
	}
}

func TestFindWithALongReplyAndALongFile(t *testing.T) {
	var file, reply strings.Builder
	for i := range 30000 {
		fmt.Fprintf(&file, "row %d of the table is here\n", i+1)
		fmt.Fprintf(&reply, "\"row %d of the table is missing\"\n", i+1)
	}
	r := readerOf(file.String())
	if at, ok := r.Find("f", reply.String()); ok {
		t.Errorf("invented quotes were found at %s", at)
	}
	if at, ok := r.Find("f", reply.String()+"`row 29999 of the table`"); !ok || at.Line != 29999 {
		t.Errorf("got %s, %v", at, ok)
	}
}
