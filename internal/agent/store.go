package agent

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/preflight/preflight/internal/atomicfile"
)

func (r *Runner) fileOf(task Task) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Stamp, task.Name, task.Brief))
	return filepath.Join(r.Store, fmt.Sprintf("%x.txt", key[:16]))
}

func (r *Runner) recall(task Task) (string, bool) {
	data, err := os.ReadFile(r.fileOf(task))
	if err == nil {
		r.remember(task)
	}
	return string(data), err == nil
}

func (r *Runner) keep(task Task, text string) error {
	r.remember(task)
	return atomicfile.Write(r.fileOf(task), []byte(text))
}

func (r *Runner) remember(task Task) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.stored = append(r.stored, r.fileOf(task))
}

// Forget drops the replies that this runner stored or reused, so that the next run asks afresh.
func (r *Runner) Forget() error {
	var errs []error
	for _, file := range r.stored {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	r.stored = nil
	return errors.Join(errs...)
}
