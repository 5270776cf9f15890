package angles

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// An Answer is what one searcher or refuter sent, or why it sent nothing.
type Answer struct {
	For    string // the angle, or the id of the finding; "" leaves it to the text
	Source string // what to call it if neither says
	Text   string
	Err    error
}

// A report is a searcher's reply.
type report struct {
	Angle     string  `json:"angle"`
	Findings  []claim `json:"findings"`
	FilesRead texts   `json:"filesRead"`
	Terms     texts   `json:"terms"`
	Notes     texts   `json:"notes"`
	drafts    int     // earlier blocks, which the last one replaces
}

// A claim is a finding as a searcher wrote it.
type claim struct {
	Title       string   `json:"title"`
	Description prose    `json:"description"`
	Locations   texts    `json:"locations"`
	Location    texts    `json:"location"`
	Severity    Severity `json:"severity"`
	Oracle      texts    `json:"oracle"`
	Status      string   `json:"status"`
	work
}

// work is what a dismissal offers to show that its author read the code.
type work struct {
	Reason        prose `json:"reason"`
	Evidence      prose `json:"evidence"`
	WorkDone      yes   `json:"workDone"`
	ReReadSources texts `json:"reReadSources"`
}

// A verdict is a refuter's reply, or a dismissal from anyone.
type verdict struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict"`
	work
}

func dismisses(word string) bool {
	switch slug(word) {
	case "refuted", "refute", "dismissed", "dismiss", "dropped", "false-positive":
		return true
	}
	return false
}

var severityWords = map[string]Severity{
	"critical": Critical, "blocker": Critical, "high": High, "major": High, "error": High,
	"medium": Medium, "med": Medium, "moderate": Medium, "warning": Medium,
	"low": Low, "minor": Low, "info": Low, "note": Low,
}

// decodeLast reads the last object that has a key, and counts those before it.
func decodeLast[T report | verdict](key, reply string) (value T, earlier int, err error) {
	if strings.TrimSpace(reply) == "" {
		return value, 0, errors.New("it is empty")
	}
	objects, err := objectsWith(key, reply)
	if err != nil {
		return value, 0, err
	}
	err = json.Unmarshal(objects[len(objects)-1], &value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q cannot be a JSON %s; follow the format in the brief", wrong.Field, wrong.Value)
	}
	return value, len(objects) - 1, err
}

func parseReport(reply string) (report, error) {
	r, drafts, err := decodeLast[report]("findings", reply)
	if err != nil {
		return r, err
	}
	if r.Findings == nil {
		return r, errors.New(`"findings" is null; give a list, which may be empty`)
	}
	r.drafts = drafts
	for i := range r.Findings {
		if err := r.Findings[i].tidy(); err != nil {
			return r, fmt.Errorf("finding %d %w", i+1, err)
		}
	}
	return r, nil
}

func (c *claim) tidy() error {
	c.Title = strings.TrimSpace(c.Title)
	c.Locations, c.Location = append(c.Locations, c.Location...), nil
	c.Severity = severityWords[slug(string(c.Severity))]
	var commands texts
	for _, command := range c.Oracle {
		if word := slug(command); word != "" && word != "none" && word != "n-a" && word != "null" {
			commands = append(commands, strings.Trim(command, "` "))
		}
	}
	c.Oracle = commands
	switch {
	case c.Title == "":
		return errors.New(`has no "title"`)
	case len(c.Locations) == 0:
		return errors.New(`has no "locations"; give at least one path:line`)
	case c.Evidence == "":
		return errors.New(`has no "evidence"; quote the line`)
	case c.Severity == "":
		return errors.New(`needs a "severity" that is one of critical, high, medium and low`)
	}
	return nil
}

func parseVerdict(reply string) (verdict, error) {
	v, _, err := decodeLast[verdict]("verdict", reply)
	if err != nil || dismisses(v.Verdict) {
		return v, err
	}
	switch slug(v.Verdict) {
	case "stands", "stand", "confirmed", "upheld", "holds", "survived", "not-refuted":
		return v, nil
	}
	return v, errors.New(`"verdict" must be "refuted" or "stands"`)
}

// texts is a list of strings. It may be written as one string, and a place in it
// as an object.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	for _, item := range items {
		var s string
		if err := json.Unmarshal(item, &s); err != nil {
			var place struct {
				Path, File string
				Line       json.Number
			}
			if json.Unmarshal(item, &place) != nil || place.Path+place.File == "" {
				return err
			}
			s = strings.TrimSuffix(cmp.Or(place.Path, place.File)+":"+place.Line.String(), ":")
		}
		if s = strings.TrimSpace(s); s != "" {
			*t = append(*t, s)
		}
	}
	return nil
}

// prose is a string, which may be written as a list of lines.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	var lines texts
	err := lines.UnmarshalJSON(data)
	*p = prose(strings.Join(lines, "\n"))
	return err
}

// yes is a boolean, which may be written in quotes.
type yes bool

func (y *yes) UnmarshalJSON(data []byte) error {
	word := slug(string(data))
	*y = word == "true" || word == "yes"
	return nil
}
