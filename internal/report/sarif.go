package report

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// The limits of GitHub code scanning.
const (
	sarifMostResults      = 25_000
	sarifMostShown        = 5_000
	sarifMostGzippedBytes = 10_000_000
	sarifMostDescription  = 1024 // characters
)

func writeSARIF(w io.Writer, r *finding.Result, opts Options) error {
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{Name: opts.tool(), Version: opts.Version, Rules: []sarifRule{}}},
		Invocations: []sarifInvocation{newSARIFInvocation(r.Skipped, opts)},
		ColumnKind:  "unicodeCodePoints",
		Results:     []sarifResult{},
	}
	ruleIndex := map[string]int{}
	declare := func(rule finding.Rule) {
		if _, ok := ruleIndex[rule.ID]; !ok {
			ruleIndex[rule.ID] = len(ruleIndex)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, newSARIFRule(rule))
		}
	}
	for _, rule := range r.Rules {
		declare(rule)
	}
	for f := range shown(r, opts) {
		declare(finding.Rule{ID: f.Rule})
		run.Results = append(run.Results, newSARIFResult(f, ruleIndex[f.Rule]))
	}

	encoder := plain.NewJSONEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

// newSARIFRule leaves no text empty, because code scanning rejects that.
func newSARIFRule(rule finding.Rule) sarifRule {
	title := cmp.Or(rule.Title, rule.ID)
	description := cmp.Or(rule.Description, title)
	return sarifRule{
		ID:               rule.ID,
		ShortDescription: newSARIFDescription(title),
		FullDescription:  newSARIFDescription(description),
		Help:             newSARIFMessage(cmp.Or(rule.Help, description)),
	}
}

func newSARIFResult(f *finding.Finding, ruleIndex int) sarifResult {
	line, column, endColumn := region(f)
	return sarifResult{
		RuleID:              f.Rule,
		RuleIndex:           ruleIndex,
		Level:               f.Level.String(),
		Message:             newSARIFMessage(plainLines(cmp.Or(f.Message, f.Rule), evidence(f))),
		Locations:           newSARIFLocations(f.Path, sarifRegion{StartLine: line, StartColumn: column, EndLine: line, EndColumn: endColumn}),
		PartialFingerprints: sarifFingerprints{Identity: stableID(f)},
	}
}

func newSARIFInvocation(skipped []finding.Skipped, opts Options) sarifInvocation {
	invocation := sarifInvocation{ExecutionSuccessful: !opts.Incomplete}
	for _, s := range skipped {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{
			Level:     "note",
			Message:   newSARIFMessage(plain.Terminal("not scanned: " + s.Reason)),
			Locations: newSARIFLocations(s.Path, sarifRegion{}),
		})
	}
	return invocation
}

func newSARIFLocations(path string, region sarifRegion) []sarifLocation {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		// PathEscape would keep a colon, which makes "a:b.md" a scheme.
		segments[i] = strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
	}
	artifact := sarifArtifact{URI: strings.Join(segments, "/"), URIBaseID: "%SRCROOT%"}
	return []sarifLocation{{sarifPhysicalLocation{Artifact: artifact, Region: region}}}
}

var (
	sarifPlaceholders = strings.NewReplacer("{", "{{", "}", "}}")
	sarifLinks        = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// newSARIFMessage escapes the two kinds of markup that SARIF's plain text has:
// {0} and [text](target).
func newSARIFMessage(text string) sarifMessage {
	if strings.Contains(text, "](") {
		text = sarifLinks.Replace(text)
	}
	return sarifMessage{sarifPlaceholders.Replace(text)}
}

func newSARIFDescription(text string) sarifMessage {
	message := newSARIFMessage(text)
	if runes := []rune(message.Text); len(runes) > sarifMostDescription {
		// The cut must not leave half of an escape.
		message.Text = strings.TrimRight(string(runes[:sarifMostDescription-1]), `{}\`) + "…"
	}
	return message
}

func sarifCaveat(r *finding.Result, opts Options) string {
	const remedy = "narrow the scan with paths, --rules or --since"
	results := 0
	for range shown(r, opts) {
		results++
	}
	switch {
	case results > sarifMostResults:
		return fmt.Sprintf("GitHub code scanning rejects more than %d results, and this report has %d; %s", sarifMostResults, results, remedy)
	case gzippedSARIFSize(r, opts) > sarifMostGzippedBytes:
		return fmt.Sprintf("GitHub code scanning rejects more than %d MB gzipped, and this report is larger; %s", sarifMostGzippedBytes/1_000_000, remedy)
	case results > sarifMostShown:
		return fmt.Sprintf("GitHub code scanning shows only %d results, and this report has %d; %s", sarifMostShown, results, remedy)
	}
	return ""
}

func gzippedSARIFSize(r *finding.Result, opts Options) int {
	var size byteCounter
	zipper := gzip.NewWriter(&size)
	_ = writeSARIF(zipper, r, opts) // a byteCounter takes every write
	zipper.Close()
	return int(size)
}

type byteCounter int

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}
