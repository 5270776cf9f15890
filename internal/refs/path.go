package refs

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/tree"
)

// ownExtensions are those of files that a project writes itself. A bare name
// with another, such as config.toml, is as likely the reader's.
var ownExtensions = english.Set(`.md .mdx .go .py .js .mjs .cjs .ts .tsx .jsx .rs .rb .java .kt .swift .c .h .cc .cpp .cs
	.php .ex .exs .sh .ps1 .sql .html .css .proto .vue .lua .scala`)

// asPath reads a code span as "path" or "path:line".
func asPath(span []byte) (name, line string, ok bool) {
	if len(span) < 4 || len(span) > 200 || !bytes.ContainsAny(span, "./") {
		return "", "", false
	}
	written, place, _ := bytes.Cut(span, []byte(":"))
	for _, b := range written {
		if !english.IsAlnum(b) && b < 0x80 && strings.IndexByte("._-/+", b) < 0 {
			return "", "", false
		}
	}
	number := place[:len(place)-len(bytes.TrimLeft(place, "0123456789"))]
	if len(written) < 4 || written[0] == '/' || written[0] == '-' || len(place) > 0 && (len(number) == 0 || len(number) > 8) ||
		bytes.Contains(written, []byte("...")) {
		return "", "", false
	}
	name = string(written)
	return name, string(number), strings.Contains(name, "/") || ownExtensions[path.Ext(name)] && name[0] != '.'
}

// checkPath reports whether a code span has the shape of a path.
func (p *page) checkPath(start, end int) bool {
	if p.finePaths[string(p.Text[start:end])] {
		return true
	}
	written, line, ok := asPath(p.Text[start:end])
	if !ok {
		return false
	}
	places := p.placesOf(written)
	for _, place := range places {
		if kind := p.tree.Kind(place); kind != tree.Missing && !strings.HasPrefix(place, "..") {
			if kind != tree.File || line == "" || !p.checkLine(start, end, place, line) {
				p.Explain(start, place, "exists")
				p.finePaths[string(p.Text[start:end])] = !p.Explaining() && line == ""
			}
			return true
		}
	}
	tail := strings.TrimLeft(path.Clean("/"+written), "/")
	if len(places) == 0 || tail == "" || isSample(tail+"/x") && !strings.Contains(tail, "/") || len(p.index().endingIn(tail, false)) > 0 ||
		slices.ContainsFunc(places, func(place string) bool { return p.tree.Ignored(place, path.Ext(place) == "") }) {
		p.Explain(start, written, "is the end of a path that exists, or is ignored by git")
		p.finePaths[string(p.Text[start:end])] = !p.Explaining()
		return true
	}
	p.proposePath(start, written, tail, places)
	return true
}

// placesOf returns what a path may mean: from the doc, or any directory above it.
func (p *page) placesOf(written string) []string {
	var places []string
	for dir := p.dir; ; dir = path.Dir(dir) {
		if place := path.Join(dir, written); !strings.HasPrefix(place, "..") && place != "." {
			places = append(places, place)
		}
		if dir == "." || strings.HasPrefix(written, "../") {
			return places
		}
	}
}

// creating are words that say that a path is yet to be made, most likely by the reader.
var creating = english.Set(`create creates created creating generate generates generated write writes written save saves
	saved add output outputs named optional don`)

func (p *page) proposePath(start int, written, tail string, places []string) {
	end := start + len(written)
	c := &check.Candidate{Finding: finding.Finding{
		Rule: deadPath.ID, Claimed: written, Subject: tail, Message: fmt.Sprintf("names %s, which does not exist", written),
	}}
	// Unproved, it is worth a note only if it starts in a directory that is there.
	if first, _, nested := strings.Cut(tail, "/"); nested && path.Ext(tail) != "" && p.tree.Kind(first) == tree.Dir {
		c.Level = finding.Note
	} else if !p.Proves {
		return
	}
	h := p.heuristic(start, end)
	if h == "" && (isPlaceholder(written) || english.AnyIn(p.wordsBefore(start), creating)) {
		h = exampleWording
	}
	if h != "" && p.Heuristics {
		if c.Level != 0 {
			p.add(start, end, c, h)
		}
		return
	}
	p.source.want(path.Base(tail))
	doc, t, digest, source := p.Path, p.tree, p.Digest(), p.source
	c.Prove = func(c *check.Candidate, timeline *history.Timeline) error {
		place, fate, err := lastPlace(timeline, t, doc, written, tail, places)
		if place == "" || err != nil {
			return err
		}
		c.Level, c.Evidence = finding.Note, []string{fateOf(timeline, fate)}
		moved := fate.MovedTo != "" && t.Kind(fate.MovedTo) != tree.Missing
		// If the code still spells the name, it is a file that the program reads or makes.
		if path.Ext(tail) != "" && !moved {
			if inUse, err := source.has(path.Base(tail)); inUse && !ownCode(tail) || err != nil {
				return err
			}
		}
		c.Level = finding.Warning
		if !moved {
			return nil
		}
		c.Actual = fate.MovedTo
		if text := rewritePath(path.Dir(doc), written, place, fate.MovedTo); h == "" && !strings.ContainsAny(text, "`\r\n") {
			c.Fix = &finding.Fix{Start: start, End: end, Text: text, Digest: digest}
		}
		return nil
	}
	p.Add(start, end, c)
}

func ownCode(name string) bool {
	return ownExtensions[path.Ext(name)] && path.Ext(name) != ".md" && strings.Contains(name, "/")
}

// wordsBefore returns the words of the sentence up to an offset.
func (p *page) wordsBefore(at int) []string {
	from, _ := claim.SentenceAround(p.Text, at, at)
	return english.Words(string(p.Text[from:at]))
}

// lastPlace returns the path that a doc's reference led to before it was moved
// or deleted, or "" if it never led anywhere while the doc had it.
func lastPlace(timeline *history.Timeline, now *tree.Tree, doc, written, tail string, places []string) (string, history.Fate, error) {
	if former, ok := only(timeline.PathsEndingIn(tail)); ok && !slices.Contains(places, former) {
		places = append(slices.Clip(places), former)
	}
	for _, place := range places {
		last, ok := timeline.LastSeen(place)
		if !ok || isExample(place) || isSample(place) {
			continue
		}
		named, err := timeline.Contained(doc, last, "`"+written)
		if err != nil {
			return "", history.Fate{}, err
		}
		if named {
			fate, _, err := timeline.FateOf(place, now)
			return place, fate, err
		}
	}
	return "", history.Fate{}, nil
}

var sampleDirectories = english.Set("example examples sample samples demo demos vendor node_modules")

func isSample(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool { return sampleDirectories[strings.ToLower(dir)] })
}

// rewritePath writes the new path from where the old one was written from, if it can.
func rewritePath(dir, written, old, moved string) string {
	if strings.HasPrefix(written, "../") {
		moved = relativeTo(dir, moved)
	}
	if strings.HasSuffix(written, "/") {
		moved += "/"
	}
	if base, ok := strings.CutSuffix(old, path.Clean(written)); ok && strings.HasPrefix(moved, base) {
		moved = moved[len(base):]
	} else if strings.HasPrefix(written, "./") && old == path.Join(dir, written) {
		return relativeTo(dir, strings.TrimSuffix(moved, "/")) + written[len(strings.TrimSuffix(written, "/")):]
	}
	if strings.HasPrefix(written, "./") {
		return "./" + moved
	}
	return moved
}
