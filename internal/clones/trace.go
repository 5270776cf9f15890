package clones

import (
	"bytes"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/lexical"
)

// minKinship is the share of lines by which a function is known again in the
// revision before. With less, it counts as newly written.
const minKinship = 0.4

// A life is what history says of a function.
type life struct {
	lines []line // as it is now
	steps []step // newest first
	// born is the commit that wrote it.
	born int
}

// A step is a commit that changed a function's code.
type step struct {
	commit        int
	before, after []line
}

// A tracer follows one function back through the revisions of its file.
type tracer struct {
	*life
	language *lexical.Language
	name     string
	source   []byte // in the revision last read
	current  []line // of source
}

// trace fills in the lives of a file's functions.
func trace(timeline *history.Timeline, file *File, lineage []history.Revision, lives map[Function]*life) error {
	language := lexical.OfFile(file.Path)
	var tracers []*tracer
	for f, l := range lives {
		source := wholeLines(file.Text, f)
		l.lines, l.born = codeLines(language, source), timeline.Tip()+1
		name := f.Name[strings.LastIndexAny(f.Name, ".: ")+1:]
		// Old revisions are found by the name, so annotations above it are left out.
		above := min(max(0, f.Line-file.site(f, line{}).Line), l.lines[len(l.lines)-1].offset)
		source = bytes.SplitAfterN(source, []byte("\n"), above+1)[above]
		tracers = append(tracers, &tracer{l, language, name, source, codeLines(language, source)})
	}
	newer := file.Text
	for _, revision := range slices.Backward(lineage) {
		if len(tracers) == 0 {
			break
		}
		text, err := timeline.Read(revision)
		if err != nil {
			return err
		}
		tracers = slices.DeleteFunc(tracers, func(t *tracer) bool { return !t.follow(text, newer, revision.Commit, timeline.Tip()) })
		newer = text
	}
	return nil
}

// follow finds the function in the next older revision, if it is there.
func (t *tracer) follow(text, newer []byte, commit, tip int) bool {
	if !bytes.Contains(text, t.source) {
		source, lines := t.locate(text, t.current)
		if source == nil {
			return false
		}
		// A new method is not the namesake that it was copied from, which lives on.
		if _, heir := t.locate(newer, lines); kinship(lines, heir) > kinship(lines, t.current) && !startsAlike(heir, t.current) {
			return false
		}
		// What is not committed yet is no edit that history can show.
		if t.born <= tip && !slices.EqualFunc(lines, t.current, sameCode) {
			t.steps = append(t.steps, step{t.born, lines, t.current})
		}
		t.source, t.current = source, lines
	}
	t.born = commit
	return true
}

func sameCode(a, b line) bool { return a.key == b.key }

// startsAlike reports whether one version is the other, perhaps cut short.
func startsAlike(a, b []line) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], sameCode)
}

// locate returns the block that opens with the function's name and is most like a version of it.
func (t *tracer) locate(text []byte, version []line) (source []byte, lines []line) {
	if len(version) == 0 {
		return nil, nil
	}
	anchor := []byte(t.name)
	if !slices.Contains(tokensOf(version), t.name) {
		anchor = []byte(version[0].text)
	}
	best := minKinship
	for start := range wordOffsets(text, anchor) {
		block := blockAt(t.language, text[lineStart(text, start):], 3*len(t.source))
		if len(block) < len(t.source)/5 {
			continue
		}
		found := codeLines(t.language, block)
		if share := kinship(found, version); share > best {
			best, source, lines = share, block, found
		}
	}
	return source, lines
}

// blockAt returns the first line of text and those indented under it, with
// their closing brackets, within limit bytes. Old revisions are not parsed,
// since that would take many times as long.
func blockAt(language *lexical.Language, text []byte, limit int) []byte {
	text = text[:lineEnd(text, min(limit, len(text)))]
	end, at, margin := 0, 0, indentOf(text)
	for row := range bytes.Lines(text) {
		start, trimmed := at, bytes.TrimSpace(row)
		at += len(row)
		if len(trimmed) == 0 {
			continue
		}
		if start > 0 && indentOf(row) <= margin && !continuesBlock(trimmed) {
			if language.Regions(text, 0, at).At(start-1) < 0 { // not within a string
				break
			}
		}
		end = lineEnd(text, start)
	}
	return text[:end]
}

func indentOf(row []byte) int { return len(row) - len(bytes.TrimLeft(row, " \t")) }

// continuesBlock reports whether a line at a block's own margin belongs to it.
func continuesBlock(row []byte) bool {
	return strings.IndexByte("{})]>", row[0]) >= 0 || string(row) == "end" || string(row) == "where" ||
		row[len(row)-1] == ':' && !bytes.ContainsAny(row, " (")
}

// kinship returns the share of their lines that two versions have in common.
func kinship(a, b []line) float64 {
	left, common := keysOf(a), 0
	for _, l := range b {
		if left[l.key] > 0 {
			left[l.key]--
			common++
		}
	}
	return 2 * float64(common) / float64(len(a)+len(b))
}
