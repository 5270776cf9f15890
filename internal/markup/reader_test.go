package markup

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestReaderAgreesWithParse(t *testing.T) {
	lines := []string{"# A", "## B", "Text", "===", "---", "", "```", "<details>", "<summary>S</summary>", "</details>", "| a |"}
	starts := func(o *Outline, offset int) (found []int) {
		for heading := range o.Above(offset) {
			found = append(found, heading.Start)
		}
		return found
	}
	random := rand.New(rand.NewPCG(1, 2))
	var reader Reader
	for range 300 {
		var doc strings.Builder
		for range 16 {
			doc.WriteString(lines[random.IntN(len(lines))] + "\n")
		}
		text := []byte(doc.String())
		whole := Parse("a.md", text)
		reader.Reset("a.md", text)
		for offset := range text {
			if got, want := starts(reader.UpTo(offset), offset), starts(whole, offset); !slices.Equal(got, want) {
				t.Fatalf("headings above %d in %q start at %v, want %v", offset, text, got, want)
			}
		}
	}
}
