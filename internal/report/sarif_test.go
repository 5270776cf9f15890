package report

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain/plaintest"
)

func sarifRunOf(t *testing.T, r *finding.Result, opts Options) sarifRun {
	t.Helper()
	return decode[sarifLog](t, render(t, "sarif", r, opts)).Runs[0]
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	const path = "../../../shared/data/sarif/sarif-schema-2.1.0.json"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the SARIF schema is not in ../shared, beside the checkout")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	results := []*finding.Result{{}, sample(), {Findings: []finding.Finding{{Rule: "whole-file", Span: finding.Span{Path: "a"}}}}}
	for s := range plaintest.Awkward(100) {
		results = append(results, resultOf(s))
	}
	for _, r := range results {
		output := render(t, "sarif", r, Options{ShowNotes: true, Version: "1.0.0"})
		if err := schema.Validate(decode[any](t, output)); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}

func TestEmptySARIFIsComplete(t *testing.T) {
	output := render(t, "sarif", &finding.Result{}, Options{})
	for _, want := range []string{`"$schema": "https:`, `"version": "2.1.0"`, `"name": "preflight"`, `"rules": []`, `"results": []`, `"columnKind": "unicodeCodePoints"`} {
		if !strings.Contains(output, want) {
			t.Errorf("%s is missing from %s", want, output)
		}
	}
}

func TestSARIFResult(t *testing.T) {
	r := sample()
	r.Findings[0].Path, r.Findings[0].Message = "a:b/c d+#?%[é].md", "{0} [see](1)"
	run := sarifRunOf(t, r, Options{})
	if len(run.Results) != 1 {
		t.Fatalf("notes and suppressed findings must be left out: %+v", run.Results)
	}
	result := run.Results[0]
	want := sarifPhysicalLocation{
		Artifact: sarifArtifact{URI: "a%3Ab/c%20d%2B%23%3F%25%5B%C3%A9%5D.md", URIBaseID: "%SRCROOT%"},
		Region:   sarifRegion{StartLine: 12, StartColumn: 17, EndLine: 12, EndColumn: 22},
	}
	if got := result.Locations[0].Physical; got != want {
		t.Errorf("the location is %+v", got)
	}
	if got := result.Message.Text; got != "{{0}} \\[see\\](1)\ntrue when written, in 3f2a91c; added since: deploy" {
		t.Errorf("the message is %q", got)
	}
	if got := run.Invocations[0].Notifications; len(got) != 1 || got[0].Locations[0].Physical.Artifact.URI != "docs/scan.md" {
		t.Errorf("the skipped files are %+v", got)
	}
}

func TestSARIFRulesAreUniqueAndWhole(t *testing.T) {
	r := sample()
	r.Rules = append(r.Rules, r.Rules[0], finding.Rule{ID: "long", Title: strings.Repeat("é{", 600)})
	run := sarifRunOf(t, r, Options{ShowNotes: true})
	rules := run.Tool.Driver.Rules
	if len(rules) != 3 {
		t.Fatalf("the rules are %+v", rules)
	}
	for _, rule := range rules {
		for _, text := range []string{rule.ShortDescription.Text, rule.FullDescription.Text} {
			if text == "" || rule.Help.Text == "" || utf8.RuneCountInString(text) > 1024 || strings.Count(text, "{")%2 != 0 {
				t.Errorf("code scanning would reject %+v", rule)
			}
		}
	}
	for _, result := range run.Results {
		if rules[result.RuleIndex].ID != result.RuleID {
			t.Errorf("%s has index %d", result.RuleID, result.RuleIndex)
		}
	}
}

func TestSARIFFingerprintsSurviveAMove(t *testing.T) {
	r := many(2, finding.Error)
	before := sarifRunOf(t, r, Options{}).Results
	r.Findings[1].Line += 10
	after := sarifRunOf(t, r, Options{}).Results
	if before[1].PartialFingerprints != after[1].PartialFingerprints {
		t.Error("a moved line has a new fingerprint")
	}
	if before[0].PartialFingerprints == before[1].PartialFingerprints {
		t.Error("two lines with the same text share a fingerprint")
	}
}

func TestSARIFTooLargeToUpload(t *testing.T) {
	noise := make([]byte, sarifMostGzippedBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // never fails
	r := sample()
	r.Findings[0].Message = base64.StdEncoding.EncodeToString(noise)
	if got := Caveat("sarif", r, Options{}); !strings.Contains(got, "10 MB gzipped") {
		t.Errorf("the caveat is %q", got)
	}
}
