package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/text"
)

// These keep a brief within what an agent can take in.
const (
	maxListedFiles, maxListedCommits, maxFilesOfCommit = 300, 50, 12
	maxDiffBytes, maxDiffOfFile, maxDiffedFile         = 48 << 10, 8 << 10, 256 << 10
)

// listed returns the first few items, and says how many more there are.
func listed(items []string, few int) []string {
	if len(items) <= few {
		return items
	}
	return append(slices.Clone(items[:few]), fmt.Sprintf("and %d more, not listed", len(items)-few))
}

func (s *Session) writeWindow(out *strings.Builder) {
	var files, commits []string
	for _, name := range s.Window.Files {
		line := plain.MarkdownCode(name)
		if _, found := slices.BinarySearch(s.Window.uncommitted, name); found {
			line += " (uncommitted)"
		}
		files = append(files, line)
	}
	for _, c := range s.Window.commits {
		var changed []string
		for _, change := range c.Changes {
			changed = append(changed, string(change.Status)+" "+plain.MarkdownCode(change.Path))
		}
		commits = append(commits, fmt.Sprintf("%.7s %s: %s", c.ID, plain.MarkdownCode(c.Subject), strings.Join(listed(changed, maxFilesOfCommit), ", ")))
	}
	fmt.Fprintf(out, "## Focus window\n\n%s.\n\n", s.Window.Bounds)
	for _, line := range listed(files, maxListedFiles) {
		fmt.Fprintf(out, "- %s\n", line)
	}
	if len(commits) > 0 {
		out.WriteString("\nCommits, newest first:\n\n")
	}
	for _, line := range listed(commits, maxListedCommits) {
		fmt.Fprintf(out, "- %s\n", line)
	}
}

// writeDiffs serves a reviewer that may read files and not run git.
func (s *Session) writeDiffs(out *strings.Builder) {
	if len(s.Window.commits) == 0 {
		return
	}
	out.WriteString("\n## What the commits changed\n")
	room, leftOut := maxDiffBytes, 0
	for _, c := range s.Window.commits {
		var diffs strings.Builder
		for _, change := range c.Changes {
			diff := ""
			if room > 0 {
				diff = s.diffOf(change)
			}
			if diff == "" || len(diff) > maxDiffOfFile {
				leftOut++
				continue
			}
			room -= len(diff)
			diffs.WriteString(diff)
		}
		if diffs.Len() > 0 {
			fmt.Fprintf(out, "\n%.7s %s\n\n%s\n", c.ID, plain.MarkdownCode(c.Subject), plain.MarkdownBlock(diffs.String()))
		}
	}
	fmt.Fprintf(out, "\nNot shown: uncommitted changes, and %s to files that are new, gone or binary, or for lack of room. "+
		"Use `git diff HEAD` and `git show` if you can; else read the files.\n", plain.Plural(leftOut, "change"))
}

// diffOf returns "" for a change that cannot be shown.
func (s *Session) diffOf(change git.Change) string {
	if change.Status != 'M' || change.NewMode != git.ModeRegular || strings.HasPrefix(change.Path, stateDir) {
		return ""
	}
	var sides [2]string
	for i, blob := range []string{change.OldBlob, change.NewBlob} {
		raw, size, err := s.workspace.Repo.ReadObjectPrefix(blob, nil, maxDiffedFile)
		if err == nil {
			sides[i], err = text.DecodeString(raw)
		}
		if err != nil || size > maxDiffedFile {
			return ""
		}
	}
	return udiff.Unified(change.Path, change.Path, sides[0], sides[1])
}
