package rules_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/preflight/preflight/rules"
	"github.com/preflight/preflight/scanner"
)

func TestRegexAnchorsHoldHoweverTheFileWasSaved(t *testing.T) {
	rule, err := rules.Regex("todo", `^TODO\b.*\w$`, "unfinished")
	if err != nil {
		t.Fatal(err)
	}
	const doc = "TODO one\nnot TODO here\nTODOS no\nTODO\nwrapped\nTODO two"
	for name, content := range map[string]string{
		"LF":           doc,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(doc+"\n", "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			fsys := fstest.MapFS{"a.md": {Data: []byte(content)}}
			result, err := scanner.Scan(t.Context(), fsys, []string{"a.md"}, []scanner.Rule{rule}, scanner.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for i := range result.Candidates {
				result.Candidates[i].LineHash = ""
			}
			want := []scanner.Candidate{
				{Rule: "todo", Path: "a.md", Line: 1, Column: 1, Text: "TODO one", Message: "unfinished"},
				{Rule: "todo", Path: "a.md", Line: 6, Column: 1, Text: "TODO two", Message: "unfinished"},
			}
			if !reflect.DeepEqual(result.Candidates, want) {
				t.Errorf("got %+v", result.Candidates)
			}
		})
	}
}

func TestRegexErrorNamesTheRuleAndTheFault(t *testing.T) {
	_, err := rules.Regex("todo", `(open`, "")
	if err == nil || !strings.Contains(err.Error(), "rule todo") || !strings.Contains(err.Error(), "missing closing )") {
		t.Errorf("got %v", err)
	}
}
