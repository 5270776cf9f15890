// Package verifier runs search commands from an untrusted author, without a shell.
package verifier

import "context"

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

// Programs lists the commands that a verifier may start with.
func Programs() []string { return []string{"grep", "rg", "ast-grep", "preflight match", "find"} }

// Run runs command. The error is a *Refusal, or else ctx's.
func (r Runner) Run(context.Context, string) (Result, error) {
	return Result{}, &Refusal{Cause: "this build runs no verifiers"}
}
