package cite

import (
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
)

// A Place is a line of a file, or the lines from Line to End.
type Place struct {
	Path      string
	Line, End int
}

func (p Place) String() string { return p.Path + ":" + strconv.Itoa(p.Line) }

var (
	// citation is a path and a line, then perhaps a column, more lines and a remark.
	citation = lazy.Regexp("^(.+?)`?" + `(?::\s*L?|#L|,?\s+\(?(?i:lines?)\s+)(\d+)(?::\d+)?(?:\s*[-–—]\s*L?(\d+))?(?:\s*,\s*[-–\d]+)*` + "`*[):.,;]?(?:\\s.*)?$")
	link     = lazy.Regexp(`^\[(.+)\]\((\S+)\)$`)
)

// Parse reads "path:12", and the "path:12-20", "path#L12" and "path, line 12" that people write.
func Parse(written string) (Place, bool) {
	spellings := []string{strings.TrimSpace(written)}
	if match := link().FindStringSubmatch(spellings[0]); match != nil {
		spellings = match[1:]
	}
	for _, spelling := range spellings {
		if match := citation().FindStringSubmatch(strings.TrimPrefix(spelling, "`")); match != nil {
			line, err := strconv.Atoi(match[2])
			end, _ := strconv.Atoi(match[3])
			return Place{match[1], line, max(line, end)}, err == nil && line > 0
		}
	}
	return Place{Path: written}, false
}
