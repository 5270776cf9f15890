package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

func init() {
	for _, n := range []int{2, len(nouns)} {
		benchmarks[fmt.Sprintf("claims-%d", n)] = func(ctx context.Context, b *workbench) (contest, error) {
			return claimsContest(ctx, b, nouns[:n])
		}
	}
}

var nouns = strings.Fields(`skills rules agents templates commands hooks plugins adapters policies standards
	procedures frameworks guides examples packages modules providers workflows scripts tools
	prompts recipes themes languages integrations checks gates registers schemas presets`)

// claimsContest looks for counts of the nouns, and for versions said to be current.
func claimsContest(ctx context.Context, b *workbench, nouns []string) (contest, error) {
	c, err := b.sharedCorpus(ctx)
	if err != nil {
		return contest{}, err
	}
	if err := c.pinFacts(nouns); err != nil {
		return contest{}, err
	}
	peer, err := ripgrep(c.dir, "*.md", claimPatterns(nouns)...)
	if err != nil {
		return contest{}, err
	}
	asText := b.preflight(c.dir, "--no-history", "--rules", "PF-01,PF-02,PF-03,PF-04")
	asJSON := asText.with("--format", "json")

	ours, err := preflightLines(ctx, asJSON)
	if err != nil {
		return contest{}, err
	}
	theirs, err := ripgrepLines(ctx, peer)
	if err != nil {
		return contest{}, err
	}
	fmt.Fprintf(b.out, "%d nouns: ", len(nouns))
	same := compare(b.out, ours, theirs)
	if c.generated && (!same || len(ours) == 0) {
		return contest{}, errors.New("the two did not find the same planted claims, so their times cannot be compared")
	}
	// Text leaves out notes, so the run that was checked is timed too.
	return contest{ours: []entrant{{"text", asText}, {"json", asJSON}}, peer: peer}, nil
}

// claimPatterns is as near as ripgrep comes to the count and version rules. It
// leaves out the number one: each collection has one member, and preflight does
// not list a count that is true.
func claimPatterns(nouns []string) []string {
	const (
		units  = `two|three|four|five|six|seven|eight|nine`
		teens  = `ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen`
		tens   = `(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-(?:one|` + units + `))?`
		number = `(?:[2-9]|[1-9][0-9]+|[0-9]{1,3}(?:,[0-9]{3})+|` + units + `|` + teens + `|` + tens + `)`
		markup = "[*`]*"
	)
	return []string{
		`\b` + number + markup + `(?: [a-z-]+){0,3} ` + markup + `(?:` + strings.Join(nouns, "|") + `)\b`,
		`\b(?:currently|current version is|now at|now on|latest)(?: at| version| release| is)* ` + markup + `v?[0-9]+\.[0-9]+`,
	}
}
