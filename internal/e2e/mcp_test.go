package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

const (
	mcpDuplicate = "## Pattern: p -- Limits\n\n- Finding 1\n  - file_a: `a.go:1`\n  - file_b: `b.go:1`\n" +
		"  - drift_hypothesis: one limit is raised and the other rejects valid input\n  - verifier_command: `grep -n limit a.go b.go`\n"
	mcpReview = "### Finding: The count is stale\n- tool: A\n- ruleId: stale-count\n- level: error\n- location: README.md:1\n" +
		"- fingerprint: stale-count:readme.md:1\n- rubric: 5.1\n\n`We ship 9 skills.` There are ten, so readers miss one. Write 10.\n"
	mcpSearch = "```json\n" + `{"angle": "content", "findings": [{"title": "A fixed limit", "description": "The limit is a literal.",` +
		`"locations": ["a.go:1"], "evidence": "const limit = 5", "severity": "low"}]}` + "\n```\n"
)

type mcpArguments map[string]any

// mcpCalls has a call for each tool, in the order of the list.
var mcpCalls = []struct {
	Name      string       `json:"name"`
	Arguments mcpArguments `json:"arguments"`
	want      string
}{
	{"scan", mcpArguments{"paths": []string{"README.md"}, "since": "HEAD", "all": true}, `README.md:1:9: error PF-01`},
	{"facts", mcpArguments{"format": "json"}, `"skills"`},
	{"explain", mcpArguments{"target": "README.md:1"}, `PF-01`},
	{"drift", mcpArguments{"base_ref": "HEAD"}, `report.sql:1:8: error DS-02`},
	{"dupes", mcpArguments{"checklist": "### limits: Limits\n\nSignatures to look for:\n- `const limit`\n\nDrift: one rejects valid input.\n", "triage": true}, `Pattern: limits(?s:.*)a.go:1`},
	{"verify", mcpArguments{"findings": mcpDuplicate, "max_findings": 0}, "file_b: `b.go:1`"},
	{"suspects_brief", mcpArguments{}, `We ship 9 skills`},
	{"sweep_brief", mcpArguments{"reviewer": "B"}, `### Finding`},
	{"sweep_merge", mcpArguments{"reply_a": mcpReview, "only": []string{"A"}, "authorized": "one line changed", "known": []string{"a.go:1"}, "format": "json"}, `"evidence_class": "R"`},
	{"angle_brief", mcpArguments{"goal": "find fixed limits", "angle": "content"}, `find fixed limits`},
	{"angles_merge", mcpArguments{"task": "limits", "goal": "find fixed limits", "replies": []string{mcpSearch}, "angles": []string{"content"}, "terms": []string{"limit"}}, `"status": "confirmed"`},
}

func TestOfficialMCPClientCallsEveryTool(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not installed")
	}
	sdk := os.Getenv("MCP_SDK_DIR")
	if sdk == "" {
		t.Skip("MCP_SDK_DIR is not set; run `npm install --prefix DIR @modelcontextprotocol/client`, and set it to DIR")
	}
	script, err := filepath.Abs("mcp_client.mjs")
	must(t, err)
	calls, err := json.Marshal(mcpCalls)
	must(t, err)
	for revision, version := range map[string]string{"legacy": "2025-11-25", "2026-07-28": "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			client := preflight(t, mcpRepository(t), script, sdk, revision, string(calls))
			client.Path, client.Args[0] = node, node
			var got struct {
				Version string
				Tools   []string
				Results []struct {
					Text    string
					IsError bool
				}
			}
			must(t, json.Unmarshal([]byte(client.exits(0).stdout.String()), &got))
			var called []string
			for i, call := range mcpCalls {
				called = append(called, call.Name)
				if r := got.Results[i]; r.IsError || !regexp.MustCompile(call.want).MatchString(r.Text) {
					t.Errorf("%s: isError is %v; want false, and %#q in:\n%.2000s", call.Name, r.IsError, call.want, r.Text)
				}
			}
			if got.Version != version || !slices.Equal(got.Tools, called) {
				t.Errorf("revision %s lists %q, want %s and %q", got.Version, got.Tools, version, called)
			}
		})
	}
}

// mcpRepository has something for each tool to find.
func mcpRepository(t *testing.T) string {
	repo := stalePack(t)
	repo.Write("db/1_start.sql", "CREATE TABLE users (id int, user_name text);\n")
	repo.Write("report.sql", "SELECT user_name FROM users;\n")
	repo.Write("a.go", "const limit = 5\n")
	repo.Write("b.go", "const limit = 7\n")
	repo.Write("README.md", "We ship 9 skills.\n")
	repo.Commit("Add a schema and two limits")
	repo.Write("skills/review/SKILL.md", "# Review\n")
	repo.Write("db/2_drop.sql", "ALTER TABLE users DROP COLUMN user_name;\n")
	return repo.Dir
}
