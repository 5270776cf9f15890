package angles

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/workspace"
)

const stateDir = ".preflight/"

var taskID = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`)

// Options name a task, and say what it looks for.
type Options struct {
	Task       string // by default, made from the goal
	Goal       string // by default, the journal's
	JournalDir string // as typed
	Terms      []string
	ReplyFiles []string // as typed; they repeat the code, and are no part of it
}

// A Sweep is one task in one repository.
type Sweep struct {
	w       *workspace.Workspace
	options Options
	path    string   // of the journal
	own     []string // the journal and the replies, from the root
}

// Open finds a task's journal, which need not exist.
func Open(w *workspace.Workspace, options Options) (*Sweep, error) {
	if options.Task == "" {
		options.Task = taskFor(options.Goal)
	}
	if !taskID().MatchString(options.Task) {
		return nil, fmt.Errorf("the task id %q cannot name a journal; use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit", options.Task)
	}
	if slices.ContainsFunc(options.Terms, func(term string) bool { return strings.TrimSpace(term) == "" }) {
		return nil, errors.New("a --term is empty; give a word that the code would hold")
	}
	s := &Sweep{w: w, options: options}
	for _, typed := range options.ReplyFiles {
		if name, inside := s.fromRoot(typed); inside {
			s.own = append(s.own, name)
		}
	}
	name, inside := stateDir+"quality-journals/"+options.Task+".json", true
	if options.JournalDir != "" {
		s.path = filepath.Join(options.JournalDir, options.Task+".json")
		name, inside = s.fromRoot(s.path)
	}
	var err error
	if inside {
		s.own = append(s.own, name)
		s.path, err = w.Writable(name)
	}
	return s, err
}

// taskFor gives a goal the same id each time, so that a run resumes unasked.
func taskFor(goal string) string {
	words := regexp.MustCompile(`[a-z0-9]{1,15}`).FindAllString(slug(goal), 5)
	sum := sha256.Sum256([]byte(slug(goal)))
	return strings.Join(append(words, fmt.Sprintf("%x", sum[:4])), "-")
}

func (s *Sweep) fromRoot(typed string) (name string, inside bool) {
	absolute, err := filepath.Abs(typed)
	if err == nil {
		name, err = filepath.Rel(s.w.Root, absolute)
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

func (s *Sweep) parse(data []byte) (*journal, error) {
	j, err := parseJournal(data)
	if err == nil {
		err = j.adopt(s.options.Goal)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", s.path, err)
	}
	return j, nil
}

func (s *Sweep) load() (*journal, error) {
	data, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; make it a readable file, or choose another --task", err)
	}
	return s.parse(data)
}

// update changes the journal under a lock. It may call change twice.
func (s *Sweep) update(change func(*journal) error) (j *journal, err error) {
	err = atomicfile.Update(s.path, func(old []byte) (_ []byte, err error) {
		if j, err = s.parse(old); err != nil {
			return nil, err
		}
		if err := change(j); err != nil {
			return nil, err
		}
		return j.encode()
	})
	return j, err
}
