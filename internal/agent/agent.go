// Package agent puts briefs to a command that the user names, such as `claude -p`.
// It never takes a failure for an answer, and leaves no process behind.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/preflight/preflight/internal/plain"
)

// A Runner asks one command, which gets a brief on stdin and answers on stdout.
type Runner struct {
	Command string // for the shell
	Dir     string
	Jobs    int
	Timeout time.Duration // of each attempt
	// Store is the directory where replies wait for an interrupted run to resume.
	Store string
	// Stamp names the state of the files. A reply about another state is not reused.
	Stamp    string
	Progress func(line string)

	mutex  sync.Mutex
	stored []string
}

// A Task is one question. Check's error is told to the agent, which may try once more.
type Task struct {
	Name, Brief string
	Check       func(reply string) error
}

// A Reply is an answer that passed its check, or why there is none.
type Reply struct {
	Text string
	Err  error
}

// Ask returns a reply for each task, in their order. Its own error is that of ctx or of the store.
func (r *Runner) Ask(ctx context.Context, tasks []Task) ([]Reply, error) {
	replies, errs := make([]Reply, len(tasks)), make([]error, len(tasks))
	slots := make(chan struct{}, max(1, r.Jobs))
	var group sync.WaitGroup
	for i, task := range tasks {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			replies[i], errs[i] = r.settle(ctx, task)
		})
	}
	group.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return replies, errors.Join(errs...)
}

const retryPreface = `

## Your last attempt was not accepted

The reason: %s

Do the task again, and end with a reply in the format above.
`

func (r *Runner) settle(ctx context.Context, task Task) (Reply, error) {
	if text, found := r.recall(task); found && task.Check(text) == nil {
		r.report(task, "answered in an earlier run")
		return Reply{Text: text}, nil
	}
	r.report(task, "asked")
	text, err := r.attempt(ctx, task, task.Brief)
	if err != nil && ctx.Err() == nil {
		r.report(task, "asked again: "+err.Error())
		text, err = r.attempt(ctx, task, task.Brief+fmt.Sprintf(retryPreface, plain.MarkdownText(err.Error())))
	}
	switch {
	case err == nil:
		// Kept even when the run is ending: it was paid for.
		err = r.keep(task, text)
		r.report(task, "answered")
		return Reply{Text: text}, err
	case ctx.Err() == nil:
		r.report(task, "failed: "+err.Error())
	}
	return Reply{Err: err}, nil
}

func (r *Runner) attempt(ctx context.Context, task Task, brief string) (string, error) {
	raw, err := r.run(ctx, task.Name, brief)
	if err != nil {
		return "", err
	}
	text, err := Clean(raw)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", errors.New("the reply is empty")
	}
	return text, task.Check(text)
}

func (r *Runner) report(task Task, event string) {
	if r.Progress != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.Progress(task.Name + ": " + event)
	}
}
