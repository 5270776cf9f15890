package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/pattern"
)

func describe(r config.Rule) finding.Rule {
	return finding.Rule{
		ID: r.ID, Title: r.Message, Description: r.Message,
		Help: "This rule is defined in " + config.FileName + ". If the line is right, run `preflight exempt add PATH:LINE --reason TEXT`.",
	}
}

// configuredDetector compiles a [[rule]].
func configuredDetector(ctx context.Context, configName string, r config.Rule) (check.Detector, error) {
	matcher, err := pattern.Compile(ctx, pattern.Spec{Language: r.Language, Code: r.Pattern, Query: r.Query, Regex: r.Regex, Tokens: r.Tokens})
	included, includeErr := glob.Compile(r.Include)
	excluded, excludeErr := glob.Compile(r.Exclude)
	level, levelErr := finding.ParseLevel(cmp.Or(r.Level, "warning"))
	if err := errors.Join(err, includeErr, excludeErr, levelErr); err != nil {
		return check.Detector{}, fmt.Errorf("%s:%d: rule %q: %w", configName, r.Line, r.ID, err)
	}
	return matcher.Detector(describe(r), level, func(path string) bool {
		// The config spells what the rule looks for, and would always match.
		return path != config.FileName && (len(r.Include) == 0 || included.Match(path)) && !excluded.Match(path)
	}), nil
}
