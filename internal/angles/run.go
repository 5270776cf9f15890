package angles

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/agent"
	"github.com/preflight/preflight/internal/plain"
)

const maxAngles = 6

// DefaultJobs is how many searchers run at a time.
func DefaultJobs() int { return max(1, min(maxAngles, runtime.NumCPU()-2)) }

// A Plan says what a run does.
type Plan struct {
	Angles []string
	Rounds int // at most
	Agents *agent.Runner
	Log    func(string)
}

// progress is kept in the journal until a run ends, so that it can resume.
type progress struct {
	Since     int      `json:"since"` // the round before its first
	Rounds    int      `json:"rounds"`
	Dry       bool     `json:"dry"`
	Exhausted []string `json:"exhausted,omitempty"` // angles that had nothing new
	Failed    []string `json:"failed,omitempty"`
}

type run struct {
	*Sweep
	Plan
	progress progress
	journal  *journal
}

// Run searches, merges and refutes, round after round until one is dry.
func (s *Sweep) Run(ctx context.Context, plan Plan) (_ *Result, err error) {
	r := &run{Sweep: s, Plan: plan}
	if r.journal, err = s.load(); err != nil {
		return nil, err
	}
	r.progress.Since = r.journal.Round
	if r.journal.Unfinished != nil {
		r.progress = *r.journal.Unfinished
		r.Log(fmt.Sprintf("resuming task %s after round %d", s.options.Task, r.journal.Round))
		if err := r.refute(ctx); err != nil {
			return nil, err
		}
	}
	for r.progress.Rounds < plan.Rounds && len(r.waiting()) > 0 {
		if err := r.search(ctx); err != nil {
			return nil, err
		}
		if err := r.refute(ctx); err != nil {
			return nil, err
		}
	}
	left := r.waiting()
	j, err := s.update(func(j *journal) error {
		if j.Unfinished = nil; len(left) > 0 {
			j.drop("round", fmt.Sprint(j.Round+1), fmt.Sprintf("not run: --rounds is %d, and %s may find more", plan.Rounds, strings.Join(left, ", ")))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.result(j, r.progress.Since, r.progress.Failed), nil
}

// waiting returns the angles still worth a search, the least searched first. A
// dry round ends the run, but not for angles that have yet to have a turn.
func (r *run) waiting() []string {
	angles := slices.DeleteFunc(slices.Clone(r.Angles), func(angle string) bool {
		name := angleName(angle)
		return slices.Contains(r.progress.Exhausted, name) || r.progress.Dry && slices.Contains(r.progress.Failed, "angle "+name)
	})
	slices.SortStableFunc(angles, func(a, b string) int {
		return cmp.Compare(r.journal.Searches[angleName(a)], r.journal.Searches[angleName(b)])
	})
	return angles
}

func (r *run) search(ctx context.Context) error {
	angles := r.waiting()
	n := min(len(angles), maxAngles)
	round := Round{Launched: angles[:n], Deferred: angles[n:]}
	r.Log(fmt.Sprintf("round %d: searching by %s; %d deferred", r.journal.Round+1, strings.Join(round.Launched, ", "), len(round.Deferred)))
	var tasks []agent.Task
	for _, angle := range round.Launched {
		check := func(reply string) error { _, err := parseReport(reply); return err }
		tasks = append(tasks, agent.Task{Name: angleName(angle), Brief: r.searchBrief(r.journal, angle), Check: check})
	}
	replies, err := r.Agents.Ask(ctx, tasks)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		round.Answers = append(round.Answers, Answer{For: round.Launched[i], Text: reply.Text, Err: reply.Err})
	}
	var o outcome
	err = r.record(func(g *gate, j *journal, p *progress) (err error) {
		o, err = r.merge(ctx, g, j, round)
		p.Rounds, p.Dry = p.Rounds+1, o.fresh == 0
		p.Exhausted, p.Failed = union(p.Exhausted, o.exhausted...), union(p.Failed, o.failed...)
		return err
	})
	if err == nil {
		r.Log(fmt.Sprintf("round %d: %s, %d new", r.journal.Round, plain.Plural(o.candidates, "candidate"), o.fresh))
	}
	return err
}

func (r *run) refute(ctx context.Context) error {
	findings := slices.DeleteFunc(r.journal.awaitingRefutation(), func(f *Finding) bool {
		return slices.Contains(r.progress.Failed, "refuter of "+f.ID)
	})
	if len(findings) == 0 {
		return nil
	}
	var tasks []agent.Task
	for _, f := range findings {
		check := func(reply string) error { _, err := parseVerdict(reply); return err }
		name := fmt.Sprintf("refute-%d", slices.Index(r.journal.Findings, f)+1)
		tasks = append(tasks, agent.Task{Name: name, Brief: refuteBrief(r.journal.Goal, f), Check: check})
	}
	replies, err := r.Agents.Ask(ctx, tasks)
	if err != nil {
		return err
	}
	var answers []Answer
	for i, reply := range replies {
		answers = append(answers, Answer{For: findings[i].ID, Text: reply.Text, Err: reply.Err})
	}
	return r.record(func(g *gate, j *journal, p *progress) error {
		p.Failed = union(p.Failed, g.hear(j, answers)...)
		return nil
	})
}

// record writes a step and the run's progress at once, and only then lets go of
// the replies that it came from.
func (r *run) record(step func(*gate, *journal, *progress) error) error {
	g, err := r.gate()
	if err != nil {
		return err
	}
	j, err := r.update(func(j *journal) error {
		next := r.progress
		j.Unfinished = &next
		return step(g, j, &next)
	})
	if err != nil {
		return err
	}
	r.journal, r.progress = j, *j.Unfinished
	return r.Agents.Forget()
}
