package rules_test

import (
	"context"
	"fmt"
	"log"
	"testing"
	"testing/fstest"

	"github.com/preflight/preflight/rules"
	"github.com/preflight/preflight/scanner"
)

func ExampleCount() {
	files := fstest.MapFS{"README.md": {Data: []byte(
		"We ship two adapters, or 3 adapters.\nStep 4 adapters come later.\nIt is currently 1.3, and now at 1.4.\n")}}
	version, err := rules.Version("version", "1.4.2")
	if err != nil {
		log.Fatal(err)
	}
	count := rules.Count("count", rules.Collection{Nouns: []string{"adapters"}, Size: 3})
	result, err := scanner.Scan(context.Background(), files, []string{"README.md"}, []scanner.Rule{count, version}, scanner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Candidates {
		fmt.Printf("%s:%d:%d: %s\n", c.Path, c.Line, c.Column, c.Message)
	}
	// Output:
	// README.md:1:9: says 2 adapters, but there are 3
	// README.md:3:17: says version 1.3, but it is 1.4.2
}

func TestVersionRefusesWhatIsNoVersion(t *testing.T) {
	if _, err := rules.Version("v", "latest"); err == nil {
		t.Error(`"latest" was taken for a version`)
	}
}
