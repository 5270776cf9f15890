package facts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/tree"
)

// load makes a tree of files, each "path" or "path=content", with {a,b} expanded once.
func load(t *testing.T, configText string, specs ...string) (*Set, *tree.Tree) {
	t.Helper()
	repo := gittest.New(t)
	for _, spec := range specs {
		name, content, _ := strings.Cut(spec, "=")
		before, rest, _ := strings.Cut(name, "{")
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			repo.Write(before+choice+after, content)
		}
	}
	files, err := tree.Working(t.Context(), repo.Dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	c, err := config.Parse(config.FileName, []byte(configText))
	if err != nil {
		t.Fatal(err)
	}
	set, err := Load(t.Context(), Source{Tree: files, Config: c})
	if err != nil {
		t.Fatal(err)
	}
	return set, files
}

func likeliest(set *Set, noun, doc string) string {
	i := slices.IndexFunc(set.Nouns, func(n *Noun) bool { return n.Name == noun })
	if i < 0 {
		return "no such noun"
	}
	candidates := set.Nouns[i].Candidates(doc, func(func([]byte) bool) {})
	if len(candidates) == 0 {
		return "no candidate"
	}
	return fmt.Sprint(candidates[0].Size(), " in ", candidates[0].Source())
}

func TestDiscovery(t *testing.T) {
	shards := []string{"plugins/a/skills/{p,q}/SKILL.md", "plugins/b/skills/{r,s,t}/SKILL.md", "plugins/c/skills/{u,v}/SKILL.md"}
	for _, tt := range []struct {
		name, noun, doc, want string
		files                 []string
	}{
		{"markers", "skills", "README.md", "3 in skills/", []string{"skills/{a,b,test,_draft,template}/SKILL.md", "skills/shared/x.md"}},
		{"furniture", "agents", "README.md", "2 in agents/", []string{"agents/{a,b,README,index,agent-template,CLAUDE}.md"}},
		{"tests", "adapters", "README.md", "2 in src/adapters/", []string{"src/adapters/{a,b,a_test,doc}.go"}},
		{"directories", "plugins", "README.md", "2 in plugins/", []string{"plugins/{a,b}/main.js", "plugins/a/util.js"}},
		{"shelves", "agents", "README.md", "4 in agents/", []string{"agents/review/{a,b}.md", "agents/design/{c,d}.md"}},
		{"decoys", "skills", "README.md", "2 in skills/", []string{"skills/{a,b}/SKILL.md", "tests/skills/{a,b,c}/SKILL.md", "docs/skills/{a,b,c,d}.md"}},
		{"only docs", "guides", "README.md", "2 in docs/guides/", []string{"docs/guides/{a,b}.md"}},
		{"shards", "skills", "README.md", "7 in plugins/*/skills/", shards},
		{"one shard", "skills", "plugins/a/README.md", "2 in plugins/a/skills/", shards},
		{"mirrors", "rules", "README.md", "3 in en/rules/", []string{"en/rules/{a,b,c}.md", "fr/rules/{a,b,c}.md"}},
		{"stray markers", "skills", "README.md", "3 in **/SKILL.md", []string{"{a,b,c}/SKILL.md"}},
		{"manifest", "plugins", "README.md", "2 in .claude-plugin/marketplace.json (plugins)", []string{`.claude-plugin/marketplace.json={"plugins":[{"name":"a"},{"name":"b"}]}`}},
		{"odd directory", "routes", "README.md", "2 in app/[id]/routes/", []string{"app/[id]/routes/{a,b}.ts"}},
		{"not counted", "tests", "README.md", "no such noun", []string{"tests/{a,b}.go"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			set, files := load(t, "", tt.files...)
			if got := likeliest(set, tt.noun, tt.doc); got != tt.want {
				t.Errorf("discovered %s, want %s", got, tt.want)
			}
			pinned, _ := load(t, "discover = false\n"+set.Pin(files.Files()), tt.files...)
			if got := likeliest(pinned, tt.noun, tt.doc); got != tt.want {
				t.Errorf("pinned %s, want %s", got, tt.want)
			}
		})
	}
}

func TestConfiguredCollections(t *testing.T) {
	files := []string{"x/{a,b,README}.md", "x/d/e.md", "list.yaml=items: {a: 1, b: 2}", "r.go=rule(1)\r\nrule(2)\r\nrule(3) // no"}
	for definition, want := range map[string]string{
		`glob = "x/*.md"`: "3 in x/",
		`glob = "x/*"`:    "4 in x/",
		`glob = "x/*/"`:   "1 in x/",
		`glob = "x/**"`:   "4 in x/",
		"glob = 'x/**/*.md'\nexclude = ['README.md', 'x/d']": "2 in x/",
		"file = 'list.yaml'\nkey = 'items'":                  "2 in list.yaml (items)",
		"file = 'r.go'\npattern = '^rule\\(\\d\\)$'":         "2 in r.go",
	} {
		set, _ := load(t, "[[collection]]\nname = 'things'\n"+definition, files...)
		if got := likeliest(set, "things", "README.md"); got != want {
			t.Errorf("%s gives %s, want %s", definition, got, want)
		}
	}
}

func TestVersionDiscovery(t *testing.T) {
	set, _ := load(t, "",
		"Cargo.toml=[package]\nname = 'acme'\nversion = '1.4.2'", `web/package.json={"name": "web", "version": "3.0.0"}`,
		`examples/x/package.json={"version": "9.9.9"}`, `tool/package.json={"version": "0.0.0"}`, "broken/package.json={",
		"README.md=**Version:** 1.0.0")
	for _, tt := range []struct{ doc, name, want string }{
		{"README.md", "", "1.4.2 3.0.0"}, {"web/README.md", "", "3.0.0 1.4.2"}, {"README.md", "web", "3.0.0"},
	} {
		var values []string
		for _, v := range set.VersionsFor(tt.doc, tt.name) {
			values = append(values, v.Value)
		}
		if got := strings.Join(values, " "); got != tt.want {
			t.Errorf("versions for %q in %s = %s, want %s", tt.name, tt.doc, got, tt.want)
		}
	}
	set, _ = load(t, "", "README.md=# T\r\n**Library Version:** 2026.08.3\\\r\n")
	if len(set.Versions) != 1 || set.Versions[0].Value != "2026.08.3" {
		t.Errorf("a header with no manifest gives %v", set.Versions)
	}
}
