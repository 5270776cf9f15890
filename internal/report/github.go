package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/plain"
)

const annotationsPerLevel = 10

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func writeGitHub(w io.Writer, r *finding.Result, opts Options) error {
	for f := range shown(r, opts) {
		command := "notice"
		if f.Level > finding.Note {
			command = f.Level.String()
		}
		line, column, endColumn := region(f)
		properties := fmt.Sprintf("file=%s,line=%d,endLine=%d,col=%d,endColumn=%d,title=%s",
			githubProperty.Replace(f.Path), line, line, column, endColumn, githubProperty.Replace(opts.tool()+" "+f.Rule))
		// The job's log shows the message alone, so it repeats the place.
		message := plainLines(f.Message, place(f)+": "+f.Text, evidence(f))
		fmt.Fprintf(w, "::%s %s::%s\n", command, plain.Terminal(properties), githubMessage.Replace(message))
	}
	return nil
}

func githubCaveat(r *finding.Result, opts Options) string {
	var over []string
	for _, level := range []finding.Level{finding.Error, finding.Warning, finding.Note} {
		if n := r.Count(level); n > annotationsPerLevel && opts.shows(level) {
			over = append(over, plain.Plural(n, level.String()))
		}
	}
	if over == nil {
		return ""
	}
	return fmt.Sprintf("GitHub annotates only %d findings of each level, and this run has %s; read the rest in the job's log, or upload --format sarif",
		annotationsPerLevel, strings.Join(over, " and "))
}
