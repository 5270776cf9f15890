package preflight

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/cli"
	"github.com/preflight/preflight/internal/pattern"
	"github.com/preflight/preflight/internal/workspace"
)

type matchCommand struct {
	cli.ScanFlags
	spec     pattern.Spec
	format   string
	showText bool
}

func newMatchCommand() *cobra.Command {
	m := &matchCommand{}
	cmd := &cobra.Command{
		Use:   "match [PATH...]",
		Short: "Search code for a pattern, a tree-sitter query or a regex",
		Long: "match prints path:line:col for each match. In a pattern, $X is one node, the same wherever it\n" +
			"repeats, and $$$ is any run of nodes.\n\nLike grep, it exits 0 if something matched, 1 if nothing did, and 2 on an error.",
		Example: `  preflight match --lang go -p 'return nil, $E' internal
  preflight match --lang python --query '(lambda) @match'
  preflight match --regex 'TODO\(\w+\)' --text`,
		RunE: m.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&m.spec.Language, "lang", "l", "", "search files of `LANGUAGE`")
	flags.StringVarP(&m.spec.Code, "pattern", "p", "", "a `PATTERN` of code")
	flags.StringVar(&m.spec.Query, "query", "", "a tree-sitter `QUERY`")
	flags.StringVar(&m.spec.Regex, "regex", "", "a `REGEX`, matched line by line")
	flags.StringVar(&m.format, "format", "text", "output `FORMAT`: text or json")
	flags.BoolVar(&m.showText, "text", false, "print each match's line too")
	m.AddRoot(flags)
	m.AddTree(flags)
	m.AddFiles(flags)
	return cmd
}

func (m *matchCommand) run(cmd *cobra.Command, paths []string) error {
	given := 0
	for _, form := range []string{m.spec.Code, m.spec.Query, m.spec.Regex} {
		given += min(len(form), 1)
	}
	switch {
	case given != 1:
		return errors.New("give one of -p PATTERN, --query QUERY and --regex REGEX")
	case m.spec.Regex == "" && m.spec.Language == "":
		return errors.New("a pattern or a query needs --lang")
	}
	if err := cli.CheckFormat(m.format, "text", "json"); err != nil {
		return err
	}
	return m.In(cmd, paths, func(ctx context.Context, w *workspace.Workspace) error {
		outcome, err := pattern.Search(ctx, w, m.spec, m.How)
		if err != nil {
			return err
		}
		if err := errors.Join(m.print(cmd, outcome), cli.Conclude(cmd, outcome)); err != nil || len(outcome.Findings) > 0 {
			return err
		}
		return cli.ErrFindings // exit 1, which here means none
	})
}

type matchJSON struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
}

type skippedJSON struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (m *matchCommand) print(cmd *cobra.Command, outcome *check.Outcome) error {
	if m.format == "json" {
		document := struct {
			Matches []matchJSON   `json:"matches"`
			Skipped []skippedJSON `json:"skipped"`
		}{[]matchJSON{}, []skippedJSON{}}
		for _, f := range outcome.Findings {
			document.Matches = append(document.Matches, matchJSON{f.Path, f.Line, f.Column, f.Text})
		}
		for _, s := range outcome.Skipped {
			document.Skipped = append(document.Skipped, skippedJSON(s))
		}
		return cli.PrintJSON(cmd, document)
	}
	lines := make([]string, len(outcome.Findings))
	for i, f := range outcome.Findings {
		if lines[i] = fmt.Sprintf("%s:%d:%d", f.Path, f.Line, f.Column); m.showText {
			lines[i] += ": " + f.Text
		}
	}
	return cli.PrintLines(cmd, lines...)
}
