package facts

import (
	"fmt"
	"strconv"
)

// A Fact is one line of `preflight facts`.
type Fact struct {
	Kind       string `json:"kind"` // collection or version
	Name       string `json:"name"`
	Value      string `json:"value"`
	Source     string `json:"source"`
	Configured bool   `json:"configured"`
}

func (f Fact) String() string { return fmt.Sprintf("%s: %s (%s)", f.Name, f.Value, f.Source) }

// List returns the facts that stand for the whole repository. A noun that may
// mean several directories is listed once for each, the largest first.
func (s *Set) List() ([]Fact, error) {
	list := []Fact{}
	for _, noun := range s.Nouns {
		for _, c := range noun.Collections() {
			list = append(list, Fact{"collection", noun.Name, strconv.Itoa(c.Size()), c.Definition(), c.Configured})
		}
	}
	for _, v := range s.Versions {
		list = append(list, Fact{"version", v.Name, v.Value, v.Field.String(), v.Configured})
	}
	releases, err := s.Releases()
	if len(releases) > 0 {
		list = append(list, Fact{"version", releases[0].Name, releases[0].Value, "tag " + releases[0].Tag, false})
	}
	return list, err
}
