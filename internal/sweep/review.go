package sweep

import (
	"context"
	"maps"
	"slices"

	"github.com/preflight/preflight/internal/agent"
)

// Review puts the briefs to an agent, merges the replies, and holds any debate.
func (s *Session) Review(ctx context.Context, runner *agent.Runner, team Team, suspects string) (it Iteration, err error) {
	reviews, debates := map[string]agent.Task{}, map[string]agent.Task{}
	for _, tool := range team.Members {
		brief, err := s.Brief(tool, suspects)
		if err != nil {
			return it, err
		}
		reviews[tool] = agent.Task{Name: tool, Brief: brief, Check: s.CheckReply}
	}
	if it.Answers, err = ask(ctx, runner, reviews); err != nil {
		return it, err
	}
	it.Team, it.Merged = team, s.Merge(it.Answers)
	for _, tool := range team.Members {
		if brief := it.Merged.DebateBrief(tool); brief != "" {
			debates[tool] = agent.Task{Name: "debate-" + tool, Brief: brief, Check: func(reply string) error { return it.Merged.CheckDebate(tool, reply) }}
		}
	}
	stands, err := ask(ctx, runner, debates)
	it.Merged.Debate(stands)
	return it, err
}

func ask(ctx context.Context, runner *agent.Runner, byTool map[string]agent.Task) (map[string]Answer, error) {
	tools := slices.Sorted(maps.Keys(byTool))
	tasks := make([]agent.Task, len(tools))
	for i, tool := range tools {
		tasks[i] = byTool[tool]
	}
	replies, err := runner.Ask(ctx, tasks)
	answers := map[string]Answer{}
	for i, reply := range replies {
		if answers[tools[i]] = (Answer{Text: reply.Text}); reply.Err != nil {
			answers[tools[i]] = Answer{Failure: reply.Err.Error()}
		}
	}
	return answers, err
}
