package scanner_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/preflight/preflight/scanner"
)

// A program scans with a rule of its own. For files on disk, use os.DirFS.
func Example() {
	const oldHost = "wiki.example.org"
	movedHost := scanner.Rule{ID: "moved-host", Run: func(pass *scanner.Pass) {
		for end := 0; ; {
			i := bytes.Index(pass.Text[end:], []byte(oldHost))
			if i < 0 {
				return
			}
			start := end + i
			end = start + len(oldHost)
			pass.Report(scanner.Match{Start: start, End: end, Message: "the wiki is now docs.example.org"})
		}
	}}

	files := fstest.MapFS{
		"README.md": {Data: []byte("# Café\r\n\r\nSee wiki.example.org/setup.\r\n")},
		"logo.png":  {Data: []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")},
	}
	paths := []string{"README.md", "logo.png"}
	result, err := scanner.Scan(context.Background(), files, paths, []scanner.Rule{movedHost}, scanner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Candidates {
		fmt.Printf("%s:%d:%d: %s %s\n", c.Path, c.Line, c.Column, c.Rule, c.Message)
	}
	for _, s := range result.Skipped {
		fmt.Printf("skipped %s: %s\n", s.Path, s.Reason)
	}
	// Output:
	// README.md:3:5: moved-host the wiki is now docs.example.org
	// skipped logo.png: binary
}
