// Package verifier runs search commands from an untrusted author, without a shell.
//
// A command is parsed, its words are expanded here, and each program gets an
// argument list that is rebuilt from flags known to be safe. The files are
// assumed not to change between the check of a path and its use. As in a shell,
// ignore files above the root can still narrow what rg and ast-grep search.
package verifier

import (
	"context"
	"fmt"
	"time"
)

const (
	timeLimit   = 10 * time.Second
	outputLimit = 1 << 20
)

// Runner runs verifiers inside one directory.
type Runner struct {
	Root string // the working directory, and the only one that may be searched
	Self string // this preflight binary, run for "preflight match"
}

// Result is what a shell would have shown.
type Result struct {
	Output   string // standard output only
	ExitCode int    // the search program's, even when its output is piped
}

// Refusal says why a verifier was not run, or not finished.
type Refusal struct{ Cause string }

func (r *Refusal) Error() string { return r.Cause }

func refuse(format string, args ...any) error {
	return &Refusal{Cause: fmt.Sprintf(format, args...)}
}

// Programs lists the commands that a verifier may start with.
func Programs() []string { return []string{"grep", "rg", "ast-grep", "preflight match", "find"} }

// Run runs command. The error is a *Refusal, or else ctx's.
func (r Runner) Run(ctx context.Context, command string) (Result, error) {
	return r.runWithin(ctx, command, timeLimit)
}

func (r Runner) runWithin(ctx context.Context, command string, limit time.Duration) (Result, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := r.run(limited, command)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case limited.Err() != nil:
		return Result{}, refuse("it ran past the time limit of %v; search fewer files", limit)
	}
	return Result{}, err
}

func (r Runner) run(ctx context.Context, command string) (Result, error) {
	pipelines, err := parse(command)
	if err != nil {
		return Result{}, err
	}
	box, err := openSandbox(r)
	if err != nil {
		return Result{}, err
	}
	defer box.root.Close()

	// Nothing starts until every part is known to be allowed.
	plans := make([][]stage, len(pipelines))
	for i, p := range pipelines {
		if plans[i], err = box.plan(ctx, p); err != nil {
			return Result{}, err
		}
	}
	var total Result
	for i, stages := range plans {
		if pipelines[i].needsSuccess && total.ExitCode != 0 {
			continue
		}
		var piped Result
		for _, run := range stages {
			if piped, err = run(ctx, piped); err != nil {
				return Result{}, err
			}
		}
		if total, err = total.followedBy(piped); err != nil {
			return Result{}, err
		}
	}
	return total, nil
}

// A stage is one checked command. It gets the result of the stage before it.
type stage func(ctx context.Context, piped Result) (Result, error)

func (s *sandbox) plan(ctx context.Context, p pipeline) ([]stage, error) {
	stages := make([]stage, len(p.commands))
	for i, words := range p.commands {
		args, err := s.expand(ctx, words)
		if err != nil {
			return nil, err
		}
		switch {
		case i > 0:
			stages[i], err = s.planFilter(args)
		case args[0] == "find":
			stages[i], err = s.planFind(args[1:])
		default:
			stages[i], err = s.planSearch(args)
		}
		if err != nil {
			return nil, err
		}
	}
	return stages, nil
}

var errOutputLimit = refuse("it printed more than the output limit of %d MiB; search for less", outputLimit>>20)

func (r Result) followedBy(next Result) (Result, error) {
	if len(r.Output)+len(next.Output) > outputLimit {
		return Result{}, errOutputLimit
	}
	return Result{Output: r.Output + next.Output, ExitCode: next.ExitCode}, nil
}
