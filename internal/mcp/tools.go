package mcp

import "strings"

// A tool is one fixed command. A client chooses only the values of its parameters.
type tool struct {
	name, about string
	command     string // the program, and its subcommands
	keepsState  bool   // it writes under .preflight
	parameters  []parameter
}

// tools must hold no command that starts an agent or the audit command, or edits a checked file.
func tools() []tool {
	paths := parameter{name: "paths", kind: place, list: true, about: "Files or directories to check. Default: all."}
	since := parameter{name: "since", kind: revision, prefix: "--since=", about: "Report only what this commit did not have. HEAD means the uncommitted edits."}
	notes := parameter{name: "all", kind: toggle, prefix: "--all", about: "Show notes too."}
	format := parameter{name: "format", prefix: "--format=", choices: []string{"text", "json"}, about: "Default: text."}
	maxFindings := parameter{name: "max_findings", kind: count, prefix: "--max-findings-per-pattern=", about: "Findings to keep for each pattern. Default: 5; 0 keeps all."}
	goal := parameter{name: "goal", required: true, about: "What to find, in one sentence."}
	reviewers := []string{"A", "B", "C"}
	var replies, rebuttals []parameter
	for _, r := range reviewers {
		suffix := strings.ToLower(r)
		replies = append(replies, parameter{name: "reply_" + suffix, kind: document, prefix: r + "=", about: "Reviewer " + r + "'s reply, word for word."})
		rebuttals = append(rebuttals, parameter{name: "debate_" + suffix, kind: document, prefix: "--debate=" + r + "=", about: "Reviewer " + r + "'s answer, if an earlier merge asked for a debate."})
	}
	return []tool{
		{
			name: "scan", command: "preflight",
			about:      "Find counts, versions, links, paths and names in docs that the repository has made false.",
			parameters: []parameter{paths, since, notes, format},
		}, {
			name: "facts", command: "preflight facts",
			about:      "List the collections and versions that claims are checked against, with values and sources.",
			parameters: []parameter{format},
		}, {
			name: "explain", command: "preflight explain",
			about:      "Say why a line was or was not reported, or describe a rule.",
			parameters: []parameter{{name: "target", kind: place, required: true, about: "PATH:LINE, or a rule such as PF-03."}},
		}, {
			name: "drift", command: "driftsweep",
			about: "Find docs, specs and queries that name a table, column or module that is gone.",
			parameters: []parameter{
				paths, notes, format,
				{name: "base_ref", kind: revision, prefix: "--base-ref=", about: "The commit to compare with. Default: the merge base with the default branch."},
				{name: "all_history", kind: toggle, prefix: "--all-history", about: "Take every name that the migrations ever dropped."},
			},
		}, {
			name: "dupes", command: "preflight dupes",
			about: "Find copies of code that have drifted apart, each with a command that shows it again.",
			parameters: []parameter{
				paths, maxFindings,
				{name: "checklist", kind: document, prefix: "--checklist=", about: "The text of a Markdown checklist of patterns. Default: use git history."},
				{name: "triage", kind: toggle, prefix: "--triage", about: "Add what merging each pair would cost."},
				{name: "format", prefix: "--format=", choices: []string{"text", "json", "brief"}, about: "Default: text. brief is a prompt for a reviewer."},
			},
		}, {
			name: "verify", command: "preflight dupes verify",
			about: "Run the search command of each duplicate finding, with no shell, and keep the findings that hold.",
			parameters: []parameter{
				{name: "findings", kind: document, required: true, about: "The findings, in the Markdown or JSON that dupes prints."},
				maxFindings, format,
			},
		}, {
			name: "suspects_brief", command: "preflight brief",
			about:      "List every candidate stale claim, with its quote and its fact, for a reviewer to verify or dismiss.",
			parameters: []parameter{paths, since},
		}, {
			name: "sweep_brief", command: "preflight sweep brief",
			about: "Write the brief for one reviewer of a validation sweep. A sweep needs all three.",
			parameters: []parameter{
				{name: "reviewer", choices: reviewers, required: true, about: "A reads recent changes, B hunts stale references, C compares the project's checks."},
				{name: "debate", kind: toggle, prefix: "--debate", about: "Write its brief for the disputes of the last merge."},
			},
		}, {
			name: "sweep_merge", command: "preflight sweep merge", keepsState: true,
			about: "Check the three reviewers' replies against the files, and merge their findings.",
			parameters: append(append(replies, rebuttals...), format,
				parameter{name: "known", kind: citation, list: true, prefix: "--known=", about: "Faults that were known before the sweep, as PATH:LINE or RULE:PATH:LINE."},
				parameter{name: "only", list: true, choices: reviewers, prefix: "--only=", about: "The reviewers that ran, if a person allowed fewer than three."},
				parameter{name: "authorized", prefix: "--authorized=", about: "That person's reason, which is recorded."},
			),
		}, {
			name: "angle_brief", command: "preflight angles brief",
			about: "Write the brief for one blind searcher of an angle sweep.",
			parameters: []parameter{
				goal,
				{name: "angle", prefix: "--angle=", about: "Such as structure, content or history. Give this or refute."},
				{name: "refute", prefix: "--refute=", about: "The id of a finding, to ask for its refutation instead."},
				{name: "task", kind: identifier, prefix: "--task=", about: "The task whose journal holds that finding."},
			},
		}, {
			name: "angles_merge", command: "preflight angles merge", keepsState: true,
			about: "Check one round of searchers' replies against the files, and merge them with what the task has seen.",
			parameters: []parameter{
				{name: "task", kind: identifier, required: true, prefix: "--task=", about: "Names the journal. Use the same one in each round."},
				{name: goal.name, required: true, prefix: "--goal=", about: goal.about},
				{name: "replies", kind: document, list: true, about: "Each searcher's reply, word for word."},
				{name: "angles", list: true, prefix: "--angles=", about: "The angles that were launched. One with no reply has failed."},
				{name: "deferred", list: true, prefix: "--deferred=", about: "The angles that were put off to a later round."},
				{name: "verdicts", kind: document, list: true, prefix: "--verdict=", about: "Refuters' replies, word for word."},
				{name: "terms", list: true, prefix: "--term=", about: "Words to search the repository for, to name files that no angle touched."},
			},
		},
	}
}

func findTool(name string) (*tool, bool) {
	for _, t := range tools() {
		if t.name == name {
			return &t, true
		}
	}
	return nil, false
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema schema `json:"inputSchema"`
	Annotations struct {
		ReadOnly    bool `json:"readOnlyHint"`
		Destructive bool `json:"destructiveHint"`
		OpenWorld   bool `json:"openWorldHint"`
	} `json:"annotations"`
}

// schema is the part of JSON Schema that describes parameters.
type schema struct {
	Type                 string            `json:"type"`
	Description          string            `json:"description,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Items                *schema           `json:"items,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
}

func listTools() (listed []listedTool) {
	for _, t := range tools() {
		input := schema{Type: "object", Properties: map[string]schema{}, AdditionalProperties: new(false)}
		for _, p := range t.parameters {
			input.Properties[p.name] = p.schema()
			if p.required {
				input.Required = append(input.Required, p.name)
			}
		}
		entry := listedTool{Name: t.name, Description: t.about, InputSchema: input}
		entry.Annotations.ReadOnly = !t.keepsState
		listed = append(listed, entry)
	}
	return listed
}

func (p parameter) schema() schema {
	s := schema{Type: "string", Enum: p.choices}
	switch {
	case p.kind == toggle:
		s.Type = "boolean"
	case p.kind == count:
		s.Type = "integer"
	case p.list:
		s = schema{Type: "array", Items: new(s)}
	}
	s.Description = p.about
	return s
}
