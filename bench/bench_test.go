package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func generated(t *testing.T) []byte {
	t.Helper()
	var all []byte
	err := generate(1_000_000, func(_ string, content []byte) error {
		all = append(all, content...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestPatternsFindThePlantedClaimsAndNoOthers(t *testing.T) {
	text := generated(t)
	if !bytes.Equal(text, generated(t)) {
		t.Fatal("two runs generated different text")
	}
	claim := regexp.MustCompile("(?i)" + strings.Join(claimPatterns(nouns), "|"))
	planted := regexp.MustCompile(`This pack ships|It has \*\*|Choose from the|The current version is \d|It is currently|We are now at`)
	found := 0
	for line := range bytes.Lines(text) {
		if claim.Match(line) != planted.Match(line) {
			t.Errorf("planted is %v in %q", planted.Match(line), line)
		}
		found += len(planted.FindAll(line, -1))
	}
	if found < 20 {
		t.Errorf("only %d claims were planted", found)
	}
}

func TestCompare(t *testing.T) {
	ours := lines{{"a.md", 1}: "both", {"a.md", 2}: "ours"}
	theirs := lines{{"a.md", 1}: "both", {"b.md", 2}: "theirs"}
	var out strings.Builder
	const want = `1 lines found by both, 1 only by preflight, 1 only by the peer
  only preflight: "a.md" line 2: "ours"
  only the peer: "b.md" line 2: "theirs"
`
	if same := compare(&out, ours, theirs); same || out.String() != want {
		t.Errorf("got %v and\n%s", same, &out)
	}
	if !compare(&out, ours, ours) {
		t.Error("a set differs from itself")
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 2}), median([]time.Duration{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %d and %d", odd, even)
	}
}

func TestCopyTakesOnlyScannedMarkdown(t *testing.T) {
	source := &corpus{dir: t.TempDir()}
	for _, name := range []string{".claude/a.md", "b.go", "node_modules/c.md"} {
		if err := source.write(name, []byte("text")); err != nil {
			t.Fatal(err)
		}
	}
	c := &corpus{dir: t.TempDir()}
	if err := c.copyMarkdown(source.dir, 2); err != nil || c.files != 2 {
		t.Fatalf("copied %d files: %v", c.files, err)
	}
	if _, err := os.Stat(filepath.Join(c.dir, "docs", "copy1", ".claude", "a.md")); err != nil {
		t.Error(err)
	}
}
