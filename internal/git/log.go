package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Commit is one step of history.
type Commit struct {
	ID      string
	Time    int64 // the committer's, in Unix seconds
	Subject string
	Changes []Change // against the first parent
}

// Change is what a commit did to one path.
type Change struct {
	Path             string
	Status           byte   // 'A', 'M', 'D' or 'T'
	OldBlob, NewBlob string // "" where the path does not exist
	OldMode, NewMode Mode   // a submodule's "blob" is a commit of another repository
}

// logOptions spell out everything that configuration could change.
var logOptions = []string{
	"-c", "log.follow=false",
	"log", "--first-parent", "--diff-merges=first-parent", "--root", "--raw", "-z", "--relative",
	"--no-renames", "--no-abbrev", "--no-color", "--no-decorate", "--no-notes", "--no-use-mailmap",
	"--no-show-signature", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", "-O/dev/null",
	"--encoding=UTF-8", "--format=tformat:%H %ct %s",
}

// FirstParentLog visits commit and its first parents, newest first, until
// visit returns false. With paths, which are literal files or directories, it
// visits only the commits that changed them; without, it visits every commit,
// even one that changed nothing under Dir. The oldest commit of a shallow
// clone seems to add every file. visit may keep what it is given.
func (r *Repo) FirstParentLog(ctx context.Context, commit string, paths []string, visit func(*Commit) bool) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	// Standard input has no limit on length, but cannot carry a line break.
	c := r.command(ctx, logOptions...)
	c.Env = append(slices.Clip(c.Env), "GIT_FLUSH=0") // or git writes each commit on its own
	c.Args = append(c.Args, "--stdin", "--end-of-options", commit, "--")
	var stdin strings.Builder
	stdin.WriteString("--\n")
	for _, path := range paths {
		if strings.ContainsAny(path, "\r\n") {
			c.Args = append(c.Args, path)
		} else {
			stdin.WriteString("./" + path + "\n")
		}
	}
	c.Stdin = strings.NewReader(stdin.String())
	stdout, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return c.explain(err)
	}

	parser := logParser{in: bufio.NewReaderSize(stdout, 64<<10)}
	for {
		next, parseErr := parser.next()
		if parser.ended || parseErr != nil {
			// Git may have died in the middle of the last commit.
			_, _ = io.Copy(io.Discard, stdout)
			if err := c.Wait(); err != nil {
				return c.explain(err)
			}
			if next != nil {
				visit(next)
			}
			return parseErr
		}
		if !visit(next) {
			stop()
			_ = c.Wait() // reports only that it was killed
			return nil
		}
	}
}

// logParser reads the NUL-ended fields of the log: a commit's header, then for
// each change ":oldmode newmode oldid newid status" and its path.
type logParser struct {
	in     *bufio.Reader
	record []byte // the fields of the current commit; reused
	ended  bool   // nothing follows the commit last returned
}

// next returns the next commit, or nil if there is none. All its strings share
// one allocation.
func (p *logParser) next() (*Commit, error) {
	p.record = p.record[:0]
	if p.atEnd() {
		return nil, nil
	}
	if err := p.readField(); err != nil {
		return nil, err
	}
	changes := 0
	for ; !p.atEnd() && p.atChange(); changes++ {
		for range 2 {
			if err := p.readField(); err != nil {
				return nil, err
			}
		}
	}
	return parseCommit(string(p.record), changes)
}

func (p *logParser) atEnd() bool {
	_, err := p.in.Peek(1)
	p.ended = err != nil
	return p.ended
}

// atChange tells a change from the next header, which begins with a hex digit.
func (p *logParser) atChange() bool {
	ahead, _ := p.in.Peek(1)
	return bytes.ContainsAny(ahead, "\n:")
}

func (p *logParser) readField() error {
	for {
		part, err := p.in.ReadSlice(0)
		p.record = append(p.record, part...)
		if err == nil {
			return nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("git log stopped in the middle of a commit: %w", err)
		}
	}
}

func parseCommit(record string, changes int) (*Commit, error) {
	header, record, _ := strings.Cut(record, "\x00")
	id, rest, _ := strings.Cut(header, " ")
	seconds, subject, ok := strings.Cut(rest, " ")
	if !ok || !isObjectID(id) {
		return nil, fmt.Errorf("git log gave the unexpected header %q", header)
	}
	commit := &Commit{ID: id, Subject: subject, Changes: make([]Change, changes)}
	// Imported history can hold a commit without a usable date.
	if time, err := strconv.ParseInt(seconds, 10, 64); err == nil {
		commit.Time = time
	}
	for i := range commit.Changes {
		var fields, path string
		fields, record, _ = strings.Cut(record, "\x00")
		path, record, _ = strings.Cut(record, "\x00")
		if commit.Changes[i], ok = parseChange(strings.TrimPrefix(fields, "\n"), path, len(id)); !ok {
			return nil, fmt.Errorf("git log gave the unexpected change %q in %s", fields, id)
		}
	}
	return commit, nil
}

func parseChange(fields, path string, idLength int) (Change, bool) {
	const oldID = len(":100644 100644 ")
	newID := oldID + idLength + 1
	status := newID + idLength + 1
	if len(fields) != status+1 || fields[0] != ':' || strings.IndexByte("AMDT", fields[status]) < 0 {
		return Change{}, false
	}
	change := Change{Path: path, Status: fields[status], OldMode: parseMode(fields[1:7]), NewMode: parseMode(fields[8:14])}
	if change.Status != 'A' {
		change.OldBlob = fields[oldID : newID-1]
	}
	if change.Status != 'D' {
		change.NewBlob = fields[newID : status-1]
	}
	return change, true
}
