package stale

import (
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/history"
)

// A saying is a claim, less its place: what can be found again in an older
// revision of its doc.
type saying struct {
	// figure is the same for claims that say the same: "skills=8".
	figure   string
	sentence string
	// distinctive is set where the figure would hardly stand twice in a doc by
	// chance, so that it is the same claim however the sentence was reworded.
	distinctive bool
}

func sentenceOf(text []byte, start, end int) string {
	from, to := claim.SentenceAround(text, start, end)
	return strings.ReplaceAll(string(text[from:to]), "\r", "")
}

// sayings holds the sentences of one revision of a doc, by figure.
type sayings map[string]*sentences

type sentences struct {
	set   map[string]bool
	first []string
	// total is set if one of them plainly gives a total.
	total bool
}

// maxCompared bounds the sentences with one figure that are tried as an
// earlier wording of another.
const maxCompared = 32

func (s sayings) add(figure, sentence string) {
	all := s[figure]
	if all == nil {
		all = &sentences{set: map[string]bool{}}
		s[figure] = all
	}
	if !all.set[sentence] && len(all.first) < maxCompared {
		all.first = append(all.first, sentence)
	}
	all.set[sentence] = true
}

func (t *tracer) likeness(a, b string) float64 {
	for _, sentence := range []string{a, b} {
		if t.words[sentence] == nil {
			t.words[sentence] = english.Distinct(sentence)
		}
	}
	return english.Likeness(t.words[a], t.words[b])
}

// A tracer follows claims back through the revisions of their doc.
type tracer struct {
	extract func(*claim.Doc) sayings
	// Candidates arrive doc by doc, so only one doc's revisions are kept.
	doc   string
	cache map[string]sayings  // by blob
	words map[string][]string // by sentence
}

// A trail is one claim's way back.
type trail struct {
	*tracer
	timeline  *history.Timeline
	revisions []history.Revision
	said      saying
	present   sayings // all that the doc says now
}

func (t *tracer) follow(timeline *history.Timeline, doc string, said saying, present sayings) *trail {
	if t.doc != doc {
		t.doc, t.cache, t.words = doc, map[string]sayings{}, map[string][]string{}
	}
	return &trail{t, timeline, timeline.Lineage(doc), said, present}
}

func (t *trail) sayingsOf(revision int) (sayings, error) {
	r := t.revisions[revision]
	if t.cache[r.Blob] == nil {
		content, err := t.timeline.Read(r)
		if err != nil {
			return nil, err
		}
		t.cache[r.Blob] = t.extract(&claim.Doc{Path: r.Path, Text: content})
	}
	return t.cache[r.Blob], nil
}

// madeIn reports whether a revision of the doc makes the claim.
func (t *trail) madeIn(revision int) (bool, error) {
	if revision < 0 {
		return false, nil
	}
	old, err := t.sayingsOf(revision)
	then := old[t.said.figure]
	if err != nil || then == nil {
		return false, err
	}
	if then.set[t.said.sentence] {
		return true, nil
	}
	now := t.present[t.said.figure]
	return slices.ContainsFunc(then.first, func(sentence string) bool {
		// A sentence that the doc still has, or has in other words, is another claim.
		if now.set[sentence] {
			return false
		}
		alike := t.likeness(sentence, t.said.sentence)
		return (t.said.distinctive || alike >= 0.6) &&
			!slices.ContainsFunc(now.first, func(other string) bool { return t.likeness(sentence, other) > alike })
	}), nil
}

// written returns the revision in which the claim was written, given a commit
// at which it may have stood. It is -1 if the claim has not stood since then.
func (t *trail) written(by int) (int, error) {
	latest := history.At(t.revisions, by)
	for _, revision := range []int{latest, len(t.revisions) - 1} {
		if made, err := t.madeIn(revision); err != nil || !made {
			return -1, err
		}
	}
	// Most claims are as old as their doc.
	if first, err := t.sayingsOf(0); err != nil || first[t.said.figure] != nil && first[t.said.figure].set[t.said.sentence] {
		return 0, err
	}
	// Steps that double go back from the near end, so as not to land on an unrelated claim of long ago.
	for step := 1; latest > 0; step *= 2 {
		earlier := max(0, latest-step)
		made, err := t.madeIn(earlier)
		if err != nil {
			return -1, err
		}
		if !made {
			return history.Bisect(earlier, latest, t.madeIn)
		}
		latest = earlier
	}
	return 0, nil
}

// A proof is the span of commits over which a claim was true.
type proof struct {
	written int // the commit that wrote the claim
	from    int // the first commit, from then on, at which it was true
	broken  int // the commit that made it false, or -1 if that is not committed
}

func (p proof) evidence(timeline *history.Timeline, changes ...string) []string {
	evidence := []string{"true when written, in " + timeline.Abbreviate(p.written)}
	if p.from != p.written {
		evidence[0] = "written in " + timeline.Abbreviate(p.written) + ", and true in " + timeline.Abbreviate(p.from)
	}
	evidence = append(evidence, changes...)
	if p.broken >= 0 {
		evidence = append(evidence, "stale since "+timeline.Abbreviate(p.broken))
	}
	return evidence
}

// proveByFile proves a claim against a fact that is read from one file. It
// returns the file's text at the time, or ok false.
func proveByFile(timeline *history.Timeline, file string, written int, agrees func(content string) bool) (p proof, then string, ok bool, err error) {
	revisions := timeline.Lineage(file)
	read := func(revision int) (string, error) {
		content, err := timeline.Read(revisions[revision])
		return strings.ReplaceAll(string(content), "\r\n", "\n"), err
	}
	stale := func(revision int) (bool, error) {
		content, err := read(revision)
		return !agrees(content), err
	}
	at := history.At(revisions, written)
	// A doc is sometimes updated just ahead of its fact, so the next revision counts too.
	for revision := max(at, 0); revision <= at+1 && revision < len(revisions); revision++ {
		if then, err = read(revision); err != nil {
			return p, "", false, err
		}
		if !agrees(then) {
			continue
		}
		p = proof{written: written, from: max(written, revisions[revision].Commit), broken: -1}
		last := len(revisions) - 1
		if committed, err := stale(last); err != nil || !committed {
			return p, then, true, err
		}
		first, err := history.Bisect(revision, last, stale)
		if err != nil {
			return p, "", false, err
		}
		p.broken = revisions[first].Commit
		return p, then, true, nil
	}
	return p, "", false, nil
}
