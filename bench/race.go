package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// raceArgument makes this program time a race for another copy of itself.
const raceArgument = "-serve-race"

// A race times commands in turns, so that a busy machine slows all alike.
type race struct {
	Commands []command
	Runs     int
}

// A timing is how one command did in a race.
type timing struct {
	Median  time.Duration
	PeakRSS int64 // in bytes; 0 where the system does not say
}

// runApart holds the race in a fresh process. On Linux a child's peak memory is
// never reported as less than its parent's, and this one has grown.
func (r race) runApart(ctx context.Context) ([]timing, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	request, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, raceArgument)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("timing failed: %w", err)
	}
	var timings []timing
	err = json.Unmarshal(reply, &timings)
	return timings, err
}

func serveRace(ctx context.Context, request io.Reader, reply io.Writer) error {
	var r race
	if err := json.NewDecoder(request).Decode(&r); err != nil {
		return err
	}
	timings, err := r.run(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(reply).Encode(timings)
}

func (r race) run(ctx context.Context) ([]timing, error) {
	timings := make([]timing, len(r.Commands))
	walls := make([][]time.Duration, len(r.Commands))
	for round := range r.Runs + 1 {
		for turn := range r.Commands {
			i := (round + turn) % len(r.Commands) // no command always goes first
			start := time.Now()
			state, err := r.Commands[i].run(ctx, nil)
			if err != nil {
				return nil, err
			}
			walls[i] = append(walls[i], time.Since(start))
			timings[i].PeakRSS = max(timings[i].PeakRSS, peakRSS(state))
		}
	}
	for i := range timings {
		timings[i].Median = median(walls[i][1:]) // the first round warms the caches
	}
	return timings, nil
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
