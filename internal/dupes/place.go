package dupes

import (
	"regexp"
	"strconv"
)

// A place is a line of a file.
type place struct {
	path string
	line int
}

func (p place) String() string { return p.path + ":" + strconv.Itoa(p.line) }

var (
	// citation is a path and a line, then perhaps a column, more lines and a remark.
	citation = regexp.MustCompile(`^(.+?)(?::\s*L?|#L|,?\s+\(?(?i:lines?)\s+)(\d+)(?::\d+)?(?:\s*[-–—]\s*L?(\d+))?(?:\s*,\s*[-–\d]+)*[):.,]?(?:\s.*)?$`)
	link     = regexp.MustCompile(`^\[(.+)\]\((\S+)\)$`)
)

// parsePlace reads "path:12", and the "path:12-20", "path#L12" and "path, line 12" that people write.
// lastLine is the end of a range, or else the line.
func parsePlace(written string) (p place, lastLine int, ok bool) {
	spellings := []string{written}
	if match := link.FindStringSubmatch(written); match != nil {
		spellings = match[1:]
	}
	for _, spelling := range spellings {
		if match := citation.FindStringSubmatch(spelling); match != nil {
			line, err := strconv.Atoi(match[2])
			lastLine, _ = strconv.Atoi(match[3])
			return place{match[1], line}, max(line, lastLine), err == nil && line > 0
		}
	}
	return place{path: written}, 0, false
}
