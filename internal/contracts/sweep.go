// Package contracts names the authorized acceptance contracts that still rely on
// a table, column or module that is gone. It starts no git and heeds no config.
package contracts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/tokens"
	"github.com/preflight/preflight/snapshot"
)

// A Report is the sweep's fixed output.
type Report struct {
	Provenance struct {
		CorpusRoot string  `json:"corpus_root"`
		Source     string  `json:"source"`
		Error      *string `json:"error"`
	} `json:"provenance"`
	Candidates []string  `json:"candidates"`
	Suspects   []Suspect `json:"drift_suspects"`
	Counts     struct {
		Candidates int `json:"candidates"`
		Suspects   int `json:"drift_suspects"`
	} `json:"counts"`

	Notices []string `json:"-"` // lines for stderr
}

// A Suspect is a spec that relies on something that is gone.
type Suspect struct {
	SpecRef    string `json:"spec_ref"`
	Identifier string `json:"identifier"`
	HitVia     string `json:"hit_via"`
}

const (
	viaGrounding = "system_grounding"
	viaBody      = "spec_body"
)

func newReport(root string) *Report {
	r := &Report{Candidates: []string{}, Suspects: []Suspect{}}
	r.Provenance.CorpusRoot, r.Provenance.Source = root, "fresh-walk"
	return r
}

// Failed returns the report of a sweep that could not finish. It lists nothing.
func Failed(root string, err error) *Report {
	r := newReport(root)
	r.Provenance.Error = new(err.Error())
	return r
}

// Sweep searches the contracts under root for what base has and head lacks. Any
// fault ends it with no report.
func Sweep(ctx context.Context, root string, base, head *snapshot.Snapshot) (*Report, error) {
	c, err := openCorpus(root)
	if err != nil {
		return nil, err
	}
	defer c.root.Close()
	r := newReport(root)
	if !base.GroundingConfigured || !head.GroundingConfigured {
		r.notice("a snapshot has grounding_configured false, so nothing is compared; make it with --schema or --modules")
		return r, nil
	}
	if base.SchemaGrounded != head.SchemaGrounded {
		r.notice("only one snapshot has a schema source, so tables are not compared; make both with the same --schema")
	}
	if base.ModuleGrounded != head.ModuleGrounded {
		r.notice("only one snapshot has a module source, so modules are not compared; make both with the same --modules")
	}
	r.Candidates = append(r.Candidates, snapshot.Dropped(base, head)...)
	if err := r.searchCorpus(ctx, c); err != nil {
		return nil, err
	}
	r.Counts.Candidates, r.Counts.Suspects = len(r.Candidates), len(r.Suspects)
	return r, nil
}

func (r *Report) notice(line string) { r.Notices = append(r.Notices, line) }

func (r *Report) searchCorpus(ctx context.Context, c corpus) error {
	var found listing
	if err := c.walk(ctx, ".", &found); err != nil {
		return err
	}
	for _, link := range found.outward {
		r.notice(link + ": not searched, since it is a symlink that is absolute or leaves the corpus root")
	}
	if len(found.contracts) == 0 {
		r.notice("there is no " + FileName + " under " + c.root.Name() + "; check --corpus-root, or add --docs to sweep the docs")
	}
	s, drafts := newSearch(r.Candidates), 0
	for _, path := range found.contracts {
		e, err := c.load(path)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		switch e.state {
		case draft:
			drafts++
		case contractChanged:
			r.notice(path + ": left out, since its contract_sha256 no longer holds; authorize it again")
		case specChanged:
			r.notice(path + ": left out, since its spec_sha256 no longer holds for " + e.specRef + "; authorize it again")
		case authorized:
			if e.specBeside {
				r.notice(path + ": there is no " + e.specRef + ", so the spec beside the contract was used, which has the authorized hash")
			}
			if err := s.search(e); err != nil {
				return err
			}
		}
	}
	if drafts > 0 {
		r.notice(plain.Plural(drafts, "draft contract") + " left out; only authorized ones are searched")
	}
	for _, m := range slices.SortedFunc(maps.Keys(s.hits), compareMentions) {
		r.Suspects = append(r.Suspects, Suspect{m.specRef, m.identifier, s.hits[m]})
		delete(s.nearMisses, m)
	}
	if n := len(s.nearMisses); n > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(s.nearMisses)), compareMentions)
		r.notice(fmt.Sprintf("%s not listed, such as %s in %s: a name right before a full stop or colon is no hit here; add --docs to see each",
			plain.Plural(n, "near miss"), first.identifier, first.specRef))
	}
	return nil
}

type mention struct{ specRef, identifier string }

func compareMentions(a, b mention) int {
	return cmp.Or(strings.Compare(a.specRef, b.specRef), strings.Compare(a.identifier, b.identifier))
}

// punctuation is part of a token in a spec, since it joins the parts of a name.
const punctuation = ".:"

// A search gathers the mentions of candidates, once each.
type search struct {
	candidates []string // sorted
	matcher    *tokens.Matcher
	hits       map[mention]string // how each was found
	nearMisses map[mention]bool
}

func newSearch(candidates []string) *search {
	return &search{
		candidates: candidates,
		matcher:    tokens.New(candidates, tokens.Options{Extra: punctuation}),
		hits:       map[mention]string{},
		nearMisses: map[mention]bool{},
	}
}

func (s *search) search(e entry) error {
	switch {
	case len(s.candidates) == 0:
	case e.hasGrounding:
		for _, identifier := range e.identifiers {
			if _, gone := slices.BinarySearch(s.candidates, identifier); gone {
				s.hits[mention{e.specRef, identifier}] = viaGrounding
			}
		}
	case e.spec == nil:
		return fmt.Errorf("%s: its spec %s is missing, and with no system_grounding block that is what must be searched; restore it, or check --corpus-root", e.path, e.specRef)
	default:
		s.matcher.Each(e.spec.text, func(name, _, _ int) {
			m := mention{e.specRef, s.candidates[name]}
			s.hits[m] = cmp.Or(s.hits[m], viaBody) // another contract of this spec may have a block
		})
		s.matcher.Each(blankClosingPunctuation(e.spec.text), func(name, _, _ int) {
			s.nearMisses[mention{e.specRef, s.candidates[name]}] = true
		})
	}
	return nil
}

// blankClosingPunctuation returns a copy of text with spaces for the full stops
// and colons that end a token.
func blankClosingPunctuation(text []byte) []byte {
	text = slices.Clone(text)
	atEnd := true
	for i, b := range slices.Backward(text) {
		if strings.IndexByte(punctuation, b) < 0 {
			atEnd = strings.IndexByte(tokens.WordBytes, b) < 0
		} else if atEnd {
			text[i] = ' '
		}
	}
	return text
}
