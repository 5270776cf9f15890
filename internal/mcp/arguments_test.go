package mcp

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestArgumentsStayValues(t *testing.T) {
	for _, tt := range []struct{ tool, given, want string }{
		{"scan", `{"paths":null,"all":false}`, "--root=R --"},
		{"scan", `{"paths":["--fix","sweep","run"],"all":true,"since":"HEAD~1"}`, "--root=R --since=HEAD~1 --all -- --fix sweep run"},
		{"scan", `{"paths":["a/../b","..x"]}`, "--root=R -- a/../b ..x"},
		{"explain", `{"target":"a.md:3"}`, "explain --root=R -- a.md:3"},
		{"dupes", `{"checklist":"../file","max_findings":0}`, "dupes --root=R --max-findings-per-pattern=0 --checklist=D/checklist --"},
		{"sweep_merge", `{"reply_a":"","debate_b":"x"}`, "sweep merge --root=R --debate=B=D/debate_b -- A=D/reply_a"},
		{"angle_brief", `{"goal":"--agent=x","angle":"--help"}`, "angles brief --root=R --angle=--help -- --agent=x"},
		{"angles_merge", `{"task":"t","goal":"g","replies":["x","y"]}`, "angles merge --root=R --task=t --goal=g -- D/replies-1 D/replies-2"},

		{"scan", `{"fix":true}`, `scan has no argument "fix"; it takes paths, since, all, format`},
		{"scan", `{"paths":"docs"}`, "paths must be a list of strings"},
		{"scan", `{"all":"yes"}`, "all must be true or false"},
		{"scan", `{"paths":["a/../.."]}`, `paths: "a/../.." is outside the root; give a path from R`},
		{"scan", `{"paths":["/a"]}`, `paths: "/a" is outside the root; give a path from R`},
		{"scan", `{"paths":["a\u0000"]}`, `paths: "a\x00" holds a NUL character; take it out`},
		{"scan", `{"since":"--all"}`, `since: "--all" is not a commit; name a branch, a tag or a hash`},
		{"scan", `{"since":""}`, `since: "" is empty; give it a value, or leave it out`},
		{"dupes", `{"max_findings":-1}`, "max_findings must be a whole number, zero or more"},
		{"explain", `{}`, "target is required"},
		{"sweep_brief", `{"reviewer":"run"}`, `reviewer: "run" is not one of A, B, C`},
		{"angles_merge", `{"task":"../t"}`, `task: "../t" cannot name a file; use letters, digits and hyphens`},
		{"sweep_merge", `{"known":["faults.txt"]}`, `known: "faults.txt" names no line; write PATH:LINE`},
		{"sweep_merge", `{"known":["../a.md:1"]}`, `known: "../a.md:1" is outside the root; give a path from R`},
	} {
		var given arguments
		if err := json.Unmarshal([]byte(tt.given), &given); err != nil {
			t.Fatal(err)
		}
		called, _ := findTool(tt.tool)
		var got string
		if in, err := called.invoke(given, "R", "D"); err != nil {
			got = err.Error()
		} else {
			got = filepath.ToSlash(strings.Join(in.args, " "))
		}
		if got != tt.want {
			t.Errorf("%s %s\n got %s\nwant %s", tt.tool, tt.given, got, tt.want)
		}
	}
}

func TestLongOutputSaysThatItWasCut(t *testing.T) {
	var o cappedOutput
	fits := strings.Repeat("1234567\n", maxOutput/8)
	_, _ = o.Write([]byte(fits))
	if o.String() != fits {
		t.Error("output that fits was changed")
	}
	_, _ = o.Write([]byte("more\n"))
	if rest, _ := strings.CutPrefix(o.String(), fits); !strings.HasPrefix(rest, "[cut: 262143 of 262149 bytes") {
		t.Errorf("it ends with %.200q", rest)
	}
}
