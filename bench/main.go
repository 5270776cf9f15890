// Bench measures preflight beside its peers.
//
//	go run ./bench speed [-corpus DIR] [-copies N] [-repo DIR] [-bin DIR] [-runs N] [-only NAME]
//
// A subcommand is a file that adds itself to subcommands, and a speed benchmark
// is one that adds itself to benchmarks.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
)

var subcommands = map[string]func(ctx context.Context, args []string) error{}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := dispatch(ctx, os.Args[1:])
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) > 0 && args[0] == raceArgument {
		return serveRace(ctx, os.Stdin, os.Stdout)
	}
	if len(args) == 0 || subcommands[args[0]] == nil {
		return fmt.Errorf("name a subcommand: %s", listKeys(subcommands))
	}
	return subcommands[args[0]](ctx, args[1:])
}

func listKeys[V any](m map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(m)), ", ")
}
