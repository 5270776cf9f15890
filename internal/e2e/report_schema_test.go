package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/preflight/preflight/internal/gittest"
)

func reportSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(moduleRoot + "/schemas/report.schema.json")
	must(t, err)
	return schema
}

// forbidUndescribedFields closes every object, which the published schema leaves open.
func forbidUndescribedFields(schema *jsonschema.Schema) {
	if schema.Ref != nil {
		forbidUndescribedFields(schema.Ref)
		return
	}
	schema.AdditionalProperties = false
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		forbidUndescribedFields(items)
	}
	for _, property := range schema.Properties {
		forbidUndescribedFields(property)
	}
}

func validateReport(t *testing.T, schema *jsonschema.Schema, report string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(report))
	must(t, err)
	return schema.Validate(document)
}

// fullPreflightReport has a finding of each level, a fix, and an item in each list.
func fullPreflightReport(t *testing.T) string {
	t.Helper()
	repo := stalePack(t)
	repo.Write("notes.md", "Today: "+staleLine+"\nA rival has 40 skills.\n")
	repo.Write("quoted.md", "We ship 7 skills. <!-- preflight-ignore: a quotation -->\n")
	repo.Write("scan.md", "\x00\x00\x01")
	return preflight(t, repo.Dir, "--format", "json").exits(1).
		prints(`"level":"error"`).prints(`"level":"warning"`).prints(`"level":"note"`).
		prints(`"fix":`).prints(`"by":`).prints(`"reason":`).stdout.String()
}

func driftsweepReport(t *testing.T) string {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("schema.json", `{"tables": {"public.orders": {"columns": ["id", "coupon_id"]}}}`)
	repo.Write("README.md", "Read `orders.coupon_id` for the discount.\n")
	base := repo.Commit("Add orders")
	repo.Write("schema.json", `{"tables": {"public.orders": {"columns": ["id"]}}}`)
	p := preflight(t, repo.Dir, "--format", "json", "--schema", "schema-json:schema.json", "--base-ref", base, "--fail-on", "never")
	p.Path = filepath.Join(binDir, "driftsweep")
	p.Args[0] = p.Path
	return p.exits(0).prints(`"identifier":"public.orders::coupon_id"`).stdout.String()
}

func TestReportSchemaDescribesEveryField(t *testing.T) {
	t.Parallel()
	published, closed := reportSchema(t), reportSchema(t)
	forbidUndescribedFields(closed)
	for _, report := range []string{
		fullPreflightReport(t),
		driftsweepReport(t),
		preflight(t, t.TempDir(), "--format", "json").exits(0).prints(`"findings": \[\]`).stdout.String(),
	} {
		must(t, validateReport(t, published, report))
		must(t, validateReport(t, closed, report))
		for _, field := range []string{`"version":`, `"files":`, `"fingerprint":`, `"by":`, `"reason":`} {
			later := strings.Replace(report, field, `"added_later": 1, `+field, 1)
			if err := validateReport(t, published, later); err != nil {
				t.Errorf("a new field beside %s is refused: %v", field, err)
			}
			if later != report && validateReport(t, closed, later) == nil {
				t.Errorf("a new field beside %s would go unnoticed", field)
			}
		}
	}
}

func TestReportSchemaRefusesNearMisses(t *testing.T) {
	t.Parallel()
	schema, report := reportSchema(t), fullPreflightReport(t)
	for _, c := range []struct{ hit, miss string }{
		{`"version": 1`, `"version": 2`},
		{`"level":"error"`, `"level":"off"`},
		{`"line":1,`, `"line":"1",`},
		{`"claimed":"8"`, `"claimed":8`},
		{`"fingerprint":`, `"finger_print":`},
		{`"by":`, `"why":`},
		{`"reason":`, `"why":`},
		{`"history": "full"`, `"history": true`},
		{`"files": `, `"files": -`},
	} {
		if validateReport(t, schema, strings.Replace(report, c.hit, c.miss, 1)) == nil {
			t.Errorf("a report with %s in place of %s is valid", c.miss, c.hit)
		}
	}
}
