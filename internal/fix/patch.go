package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const contextLines = 3

// Patch returns the edit as git would show it. prefix is the root's path within
// its repository. The patch holds the file's own bytes, whatever its encoding.
func (e Edit) Patch(prefix string) []byte {
	var out bytes.Buffer
	from, to := quotePath("a/"+prefix+e.Path), quotePath("b/"+prefix+e.Path)
	fmt.Fprintf(&out, "diff --git %s %s\n--- %[1]s\n+++ %[2]s\n", from, to)
	before, after := slices.Collect(bytes.Lines(e.Old)), slices.Collect(bytes.Lines(e.New))
	// A fix adds no line, but in UTF-16 half of a letter can look like a line end.
	if len(before) != len(after) {
		fmt.Fprintf(&out, "@@ -1,%d +1,%d @@\n", len(before), len(after))
		writeLines(&out, '-', before)
		writeLines(&out, '+', after)
		return out.Bytes()
	}
	var changed []int
	for i := range before {
		if !bytes.Equal(before[i], after[i]) {
			changed = append(changed, i)
		}
	}
	for len(changed) > 0 {
		n := 1
		for n < len(changed) && changed[n]-changed[n-1] <= 2*contextLines+1 {
			n++
		}
		start, end := max(0, changed[0]-contextLines), min(len(before), changed[n-1]+contextLines+1)
		fmt.Fprintf(&out, "@@ -%d,%d +%[1]d,%[2]d @@\n", start+1, end-start)
		for _, i := range changed[:n] {
			writeLines(&out, ' ', before[start:i])
			writeLines(&out, '-', before[i:i+1])
			writeLines(&out, '+', after[i:i+1])
			start = i + 1
		}
		writeLines(&out, ' ', before[start:end])
		changed = changed[n:]
	}
	return out.Bytes()
}

func writeLines(out *bytes.Buffer, mark byte, lines [][]byte) {
	for _, line := range lines {
		out.WriteByte(mark)
		out.Write(line)
		if line[len(line)-1] != '\n' {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// quotePath writes an unusual name in git's octal notation.
func quotePath(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}
