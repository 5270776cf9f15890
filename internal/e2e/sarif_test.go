package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestSARIFMeetsItsSchema(t *testing.T) {
	t.Parallel()
	const path = moduleRoot + "/../shared/data/sarif/sarif-schema-2.1.0.json"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the SARIF schema is not in ../shared, beside the checkout")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	must(t, err)

	repo := stalePack(t)
	repo.Write("my notes #1 [100%] é.md", "技能 🚀 {0} "+staleLine+"\nA rival has 40 skills.\n")
	repo.Write("scan.md", "\x00\x00\x01")
	for _, p := range []*process{
		preflight(t, repo.Dir, "--format", "sarif", "--all").exits(1).
			prints(`"level": "error"`).prints(`"level": "warning"`).prints(`"level": "note"`).prints(`not scanned: binary`),
		preflight(t, repo.Dir, "--format", "sarif", "--max-file-size", "20").exits(2),
		preflight(t, t.TempDir(), "--format", "sarif").exits(0).prints(`"results": \[\]`),
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(p.stdout.String()))
		must(t, err)
		if err := schema.Validate(document); err != nil {
			t.Errorf("%q: %v", p.Args[1:], err)
		}
	}
}
