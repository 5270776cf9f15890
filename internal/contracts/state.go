package contracts

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

type state int

const (
	draft           state = iota // there is no authorized block
	contractChanged              // since it was authorized
	specChanged
	authorized
)

// An entry is a contract of the corpus, judged.
type entry struct {
	contract
	path  string
	state state
	spec  *file // nil if it is missing, or the state did not depend on it
	// specBeside is set if spec_ref leads nowhere, and spec lay beside the contract.
	specBeside bool
}

func (c corpus) load(path string) (entry, error) {
	source, err := c.read(path)
	if err != nil {
		return entry{}, fmt.Errorf("%s: cannot read the contract (%w); make it a readable text file under the corpus root", path, err)
	}
	e := entry{path: path}
	if e.contract, err = parse(source.text); err != nil {
		return entry{}, fmt.Errorf("%s: %w; repair the file, or restore it from git", path, err)
	}
	switch {
	case !e.authorized:
		return e, nil
	case !filepath.IsLocal(e.specRef):
		return entry{}, fmt.Errorf("%s: spec_ref %q is not a path within the corpus root; make it relative to the root, or check --corpus-root", path, e.specRef)
	case !source.hashHolds(e.contractHash, aboveTrailer):
		e.state = contractChanged
		return e, nil
	}
	switch spec, err := c.read(e.specRef); {
	case errors.Is(err, fs.ErrNotExist):
		e.state, e.spec = authorized, c.specBeside(e)
		e.specBeside = e.spec != nil
	case err != nil:
		return entry{}, fmt.Errorf("%s: cannot read its spec %s (%w); make that a readable text file under the corpus root", path, e.specRef, err)
	case spec.hashHolds(e.specHash, normative):
		e.state, e.spec = authorized, &spec
	default:
		e.state = specChanged
	}
	return e, nil
}

// specBeside finds the spec when spec_ref was written from another root. Only a
// file of the same name that has the authorized hash is taken for it.
func (c corpus) specBeside(e entry) *file {
	spec, err := c.read(filepath.Join(filepath.Dir(e.path), filepath.Base(e.specRef)))
	if err != nil || !spec.hashHolds(e.specHash, normative) {
		return nil
	}
	return &spec
}
