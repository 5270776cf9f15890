package sweep

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/report"
	"github.com/preflight/preflight/internal/workspace"
)

const (
	sampleDoc    = "We ship 12 skills.\n## Twelve skills\n---\nlevel: debug\nlocation: x.md:3\n### Finding: example\n"
	sampleFields = "- ruleId: stale-count\n- level: error\n- location: a.md:1\n"
	sampleBody   = "\nQuote: We ship 12 skills.\nImpact: There are 13.\n"
	sampleBlock  = "### Finding: Stale\n" + sampleFields + sampleBody
	sampleClear  = "\nNo findings.\nFiles read: a.md\n"
)

func sampleSession(tb testing.TB) *Session {
	tb.Helper()
	root := tb.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.md"), []byte(sampleDoc), 0o600); err != nil {
		tb.Fatal(err)
	}
	w, err := workspace.Open(tb.Context(), workspace.Options{Root: root})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { w.Close() })
	return &Session{files: cite.NewReader(w), Window: &Window{}}
}

func sampleWith(oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(sampleBlock)
}

func sampleQuoting(line, quote string) string {
	return sampleWith("a.md:1", "a.md:"+line, " We ship 12 skills.", "\n"+quote)
}

func TestReplySlipsAreRead(t *testing.T) {
	s := sampleSession(t)
	scanned := finding.Finding{Rule: "PF-01", Level: finding.Error, Message: "Stale"}
	scanned.Path, scanned.Line, scanned.Text = "a.md", 1, "We ship 12 skills."
	var lite strings.Builder
	if err := report.Write(&lite, "sarif-lite", &finding.Result{Findings: []finding.Finding{scanned}}, report.Options{}); err != nil {
		t.Fatal(err)
	}
	for name, reply := range map[string]string{
		"chatter":         "Sure!\n\n## Findings\n\n" + sampleBlock + "\n---\nHope that helps.\n",
		"bold":            sampleWith("### Finding: Stale", "**Finding 1: Stale**", "level:", "**Level:**"),
		"numbered":        sampleWith("### ", "## 1. "),
		"fenced":          "```markdown\n" + sampleBlock + "```\n",
		"fields last":     "### Finding: Stale\n" + sampleBody + sampleFields,
		"range":           sampleWith("a.md:1", "`./a.md:1-3`"),
		"CRLF":            sampleWith("\n", "\r\n"),
		"quoted heading":  sampleQuoting("2", "## Twelve skills"),
		"bare heading":    sampleWith("a.md:1", "a.md:2", "Quote: We ship 12 skills.", "## Twelve skills"),
		"quoted rule":     sampleQuoting("3", "---"),
		"quoted level":    sampleQuoting("4", "level: debug"),
		"quoted location": sampleQuoting("5", "~~~yaml\nlocation: x.md:3\n~~~"),
		"quoted finding":  sampleQuoting("6", "```\n### Finding: example\n```"),
		"sarif-lite":      lite.String(),
	} {
		statements, err := readReply(reply+"\n"+reply, s.files)
		if err != nil || len(statements) != 2 {
			t.Errorf("%s: got %d findings, %v; want 2", name, len(statements), err)
		}
		for _, statement := range statements {
			if _, c := statement.claim("A", s.files); c.Doubt != "" || c.Level != "error" || c.Title != "Stale" || part(c.Evidence, "impact") == "" {
				t.Errorf("%s: got %+v", name, c)
			}
		}
	}
}

func TestOnlyAWholeReplyIsAccepted(t *testing.T) {
	s := sampleSession(t)
	for _, reply := range []string{
		sampleClear, "No findings. Files read: 3.", "I read `a.md` and found no issues.",
		sampleWith("Finding", "Dismissed", "Impact: There are 13.", "Reason: The loader does not read drafts.") + sampleClear,
	} {
		if err := s.CheckReply(reply); err != nil {
			t.Errorf("%q: %v", reply, err)
		}
	}
	for _, reply := range []string{
		"", "No findings.", "No findings. Files read: gone.md", "Files read: a.md", replyFormat,
		"I could not read a.md." + sampleClear,
		"a.md:1 is stale. No other issues. Files read: a.md",
		"No issues except the count. Files read: a.md",
		sampleWith("- location: a.md:1\n", ""), sampleWith("a.md:1", "a.md"), sampleWith("error", "odd"),
		sampleWith(sampleBody, ""), sampleWith(sampleBody, "\nQuote:\n"),
		sampleBlock + sampleWith("a.md:1", placeholder),
		sampleBlock + sampleWith("### Finding", "#### Issue"),
		sampleBlock + sampleWith("### Finding", "#### Issue", "- location: a.md:1\n", ""),
		sampleWith("Finding", "Problem") + sampleClear,
	} {
		if s.CheckReply(reply) == nil {
			t.Errorf("%q was accepted", reply)
		}
	}
}

func FuzzReply(f *testing.F) {
	s := sampleSession(f)
	for _, seed := range []string{sampleBlock, sampleClear, "Quote:\n```\n", replyFormat} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, chatter string) {
		m := s.Merge(map[string]Answer{"A": {Text: chatter + "\n" + sampleBlock}})
		if len(m.Failed) == 0 && !m.HasFindings() {
			t.Errorf("the finding after %q was lost", chatter)
		}
	})
}

func TestMergeIgnoresOrder(t *testing.T) {
	s, random := sampleSession(t), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 100 {
		blocks := map[string][]string{}
		for _, tool := range Reviewers {
			for range 1 + random.IntN(5) {
				blocks[tool] = append(blocks[tool], sampleWith("Finding", pick("Finding", "Finding", "Dismissed"), "Stale", pick("Stale", "Old"),
					"error", pick(levels...), "stale-count", pick("stale-count", "PF-01", "other"), "a.md:1", pick("a.md:1", "a.md:1", "a.md:2", "b.md:1"),
					"We ship 12", pick("We ship 12", "Twelve"), "13.", pick("13.", "13. Reason: I counted them all twice.")))
			}
		}
		merge := func() *Merged {
			answers := map[string]Answer{}
			for _, i := range random.Perm(len(Reviewers)) {
				own := slices.Clone(blocks[Reviewers[i]])
				random.Shuffle(len(own), func(a, b int) { own[a], own[b] = own[b], own[a] })
				answers[Reviewers[i]] = Answer{Text: strings.Join(own, "\n") + sampleClear}
			}
			return s.Merge(answers)
		}
		if a, b := merge(), merge(); len(a.Failed) > 0 || !reflect.DeepEqual(a, b) {
			t.Fatalf("%q merged as %+v and as %+v", blocks, a, b)
		}
	}
}
