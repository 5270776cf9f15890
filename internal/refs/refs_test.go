package refs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/suite"
	"github.com/preflight/preflight/internal/workspace"
)

var files = map[string]string{
	".gitignore":             "out/\ngenerated.md\n",
	"Makefile":               "VAR := x\n.PHONY: build\nbuild test: dep\n\tcc\nlint-%:\n\tlint\ninclude more.mk\n",
	"more.mk":                "extra:\n",
	"justfile":               "alias b := bundle\n[private]\n@bundle arg:\n  x\n",
	"package.json":           `{"scripts": {"dev": "x"}, "devDependencies": {"vitest": "1"}}`,
	"web/package.json":       `{"scripts": {"test:watch": "x"}}`,
	"docs/a b.md":            "# Set `up` & go!\n## Twice\n## Twice\n<a name=\"old\"></a>\n## Café {#custom}\n",
	"docs/img/logo.png":      "",
	"site/mkdocs.yml":        "",
	"site/docs/01-intro.md":  "---\nslug: /welcome\n---\n",
	"site/docs/use/setup.md": "",
}

// Each case is a doc, a part of it, and what is said of that part.
var cases = [][3]string{
	{"README.md", "[a](docs/gone.md)", "error PF-05"},
	{"README.md", "![a](docs/img/gone.png \"title\")", "error PF-05"},
	{"README.md", `<img src="docs/img/gone.png">`, "error PF-05"},
	{"README.md", "[a]: docs/gone.md", "error PF-05"},
	{"docs/b.md", "[`more.mk`](more.mk)", "error PF-05 ../more.mk"},
	{"README.md", "Text:\n\n    [a](gone.md)\n\nSee [a](gone.md).", "error PF-05"},
	{"README.md", "[a]: <docs/gone.md>", "error PF-05"},
	{"README.md", "<a href='docs/gone.md'>a</a>", "error PF-05"},
	{"README.md", "A comment opens with <!-- or {/* here.\n\n[a](docs/gone.md)", "error PF-05"},
	{"README.md", "[a](Docs/IMG/logo.png)", "error PF-05 docs/img/logo.png"},
	{"README.md", "[a](./logo.png)", "error PF-05 ./docs/img/logo.png"},
	{"README.md", "[a](docs/a%20b.md#nowhere)", "error PF-05"},
	{"README.md", "[a](#nowhere-at-all)\n# Here", "error PF-05"},
	{"README.md", "[a](/docs/gone.md)", "warning PF-05"},
	{"README.md", "[a](more.mk#L40)", "warning PF-05"},
	{"CHANGELOG.md", "[a](./logo.png)", "error PF-05"},
	{"docs/plans/next.md", "[a](../new.md)", "warning PF-05"},
	{"README.md", "[a](<docs/a b.md#set-up--go>) [b](docs/a%20b.md#twice-1) [c](docs/a%20b.md#old) [d](docs/a%20b.md#custom)", ""},
	{"README.md", "[a](https://x.io/y) [b](mailto:a@b.c) [c](docs/) [d](../../issues) [e]({{ url }}) [f](#top) [g](docs/img/logo.png?raw=1)", ""},
	{"README.md", "[a](out/report.html) [b](docs/generated.md)", ""},
	{"README.md", "`[a](gone.md)` <!-- [a](gone.md) --> m[i](gone) \\[a](gone.md)", ""},
	{"README.md", "```\n[a](gone.md)\n```\nText:\n\n    [a](gone.md)", ""},
	{"README.md", "[a](path/to/file.md)", "heuristic:example"},
	{"testdata/a.md", "[a](gone.md)", "heuristic:example-file"},
	{".cursor/rules/a.mdc", "[a](mdc:docs/img/logo.png) [b](docs/img/logo.png)", ""},
	{"site/docs/use/a.md", "[a](../intro) [b](/use/setup/) [c](setup.html) [d](/welcome)", ""},
	{"site/docs/use/a.md", "[a](/use/gone/)", "warning PF-05"},
	{"site/docs/use/a.md", "[a](install-label)", "note PF-05"},
	{"site/docs/use/a.md", "[a](gone.md)", "error PF-05"},

	{"README.md", "See `docs/gone.go`.", "note PF-05"},
	{"README.md", "`img/logo.png` `origin/main` `out/x.json` `@scope/pkg` `try/finally` `~/.rc` `docs/*.md` `config.toml`", ""},

	{"README.md", "Run `make deploy`.", "error PF-06"},
	{"CONTRIBUTING.md", "```sh\n$ cd web && FOO=1 npm run biuld # x\n```", "error PF-06"},
	{"AGENTS.md", "`just pack`", "error PF-06"},
	{"README.md", "`pnpm test:gone`", "error PF-06"},
	{"README.md", "`make -j 4 deploy`", "error PF-06"},
	{"README.md", "`npm run --silent gone`", "error PF-06"},
	{"docs/b.md", "`make deploy`", "note PF-06"},
	{"README.md", "`make -j4 test` `make lint-go` `make extra` `just b` `just bundle x` `npm run test:watch` `yarn run vitest` `bun run a.ts` `pnpm install`", ""},
	{"README.md", "```\nmake sure it works\n```\n```go\nmake gone\n```\nThey make deploy easy.", ""},
	{"README.md", "```sh\ncd my-app\n```\nThen:\n```sh\nnpm run serve\n```", ""},
	{"README.md", "Add `\"fmt\": \"x\"`, then `npm run fmt`.", ""},
	{"README.md", "In your project, run `npm run serve`.", "heuristic:example"},

	{"README.md", "Do the following three steps:\n\n1. a\n   - x\n2. b\n", "warning PF-08"},
	{"README.md", "It has three parts:\n- a\n- b\n", "note PF-08"},
	{"README.md", "The following two steps:\n\n1. a\n\n```\n- x\n```\n\nText.\n\n2. b\n\n## Next\n3. c", ""},
	{"README.md", "Within 5 minutes, in up to three ways:\n- a\n- b\n", ""},
}

func TestLevels(t *testing.T) {
	repo := gittest.New(t)
	for name, content := range files {
		repo.Write(name, content)
	}
	for _, c := range cases {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			repo.Write(c[0], strings.ReplaceAll(c[1], "\n", lineEnd))
			if got := saidOf(t, repo.Dir, c[0]); got != c[2] {
				t.Errorf("%s %q with %q: got %q, want %q", c[0], c[1], lineEnd, got, c[2])
			}
		}
		repo.Remove(c[0])
	}
}

func saidOf(t *testing.T, root, doc string) string {
	w, err := workspace.Open(t.Context(), workspace.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	outcome, err := suite.Claims.Run(t.Context(), w.Narrowed(doc), check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var said []string
	for _, f := range outcome.Findings {
		said = append(said, fmt.Sprint(f.Level, " ", f.Rule))
		if f.Fix != nil {
			said = append(said, f.Fix.Text)
		}
	}
	for _, s := range outcome.Suppressed {
		said = append(said, s.By)
	}
	return strings.Join(said, " ")
}
