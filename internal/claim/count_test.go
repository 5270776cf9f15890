package claim

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

var (
	testNouns  = [][]string{{"skills"}, {"agents"}, {"rules"}, {"categories"}}
	testNames  = map[string]bool{"acme": true, "@acme/cli": true}
	testFinder = NewFinder(Wanted{Nouns: testNouns, Versions: true, Names: testNames})
)

func countsIn(text string) string {
	counts, _ := testFinder.Find([]byte(text))
	var found []string
	for _, c := range counts {
		found = append(found, c.Amount()+" "+testNouns[c.Noun][0])
	}
	return strings.Join(found, ", ")
}

func onlyCount(t *testing.T, text string) Count {
	t.Helper()
	counts, _ := testFinder.Find([]byte(text))
	if len(counts) != 1 {
		t.Fatalf("%q has %d counts, want 1", text, len(counts))
	}
	return counts[0]
}

var countSpellings = map[string]string{
	"ships eight skills.":                              "8 skills",
	"Twenty-One Skills":                                "21 skills",
	"twenty one skills":                                "21 skills",
	"NINETY-NINE RULES":                                "99 rules",
	"1,200 rules":                                      "1200 rules",
	"12 small, focused skills":                         "12 skills",
	"**12** `core` _skills_":                           "12 skills",
	"<b>12</b>&nbsp;skills":                            "12 skills",
	"<!-- count -->12<!-- /count --> skills":           "12 skills",
	"[12](a.md) [skills](skills/)":                     "12 skills",
	"there are 12\nskills":                             "12 skills",
	"> there are 12\r\n> skills":                       "12 skills",
	"the eight `governance/` pack rules":               "8 rules",
	"24 agents, 15 rules and 10 categories":            "24 agents, 15 rules, 10 categories",
	"150 agent skills":                                 "150 skills",
	"61 subagents and 51 sub-agents":                   "61 agents, 51 agents",
	"48 agent definitions":                             "48 agents",
	"a 12-skill pack, a six-agent team":                "12 skills, 6 agents",
	"it ships one skill":                               "1 skills",
	"## Skills (12)":                                   "12 skills",
	"- **Skills:** 12":                                 "12 skills",
	"Skill count: 12":                                  "12 skills",
	"| **Skills** | 42+ |":                             "42+ skills",
	"| Agents | Skills |\n|--|--|\n| 3 | **9** |\n":    "3 agents, 9 skills",
	"![n](https://x.io/badge/subagents-154-blue)":      "154 agents",
	"https://x.io/badge/12-skills-blue":                "12 skills",
	"├── skills/   # 12 total":                         "12 skills",
	"├── agents/   # 17 specialized AI agents":         "17 agents",
	"over 50 skills, about 9 rules and ~20 agents":     "over 50 skills, about 9 rules, about 20 agents",
	"more than 50 skills; at least 3 rules; 7+ agents": "over 50 skills, 3+ rules, 7+ agents",

	"3 teams write rules":                     "",
	"12 of the skills":                        "",
	"# 59 slash command\nskills/  # x":        "",
	"~/.claude/skills/  (17 files)":           "",
	"3. Skills":                               "",
	"see 4.2 rules":                           "",
	"v2 skills":                               "",
	"#12 skills":                              "",
	"two hundred ten skills":                  "",
	"12 skillsets":                            "",
	"12 skills-based tests":                   "",
	"12 max_rules":                            "",
	"edit 2 rules.md":                         "",
	"12 skill tests":                          "",
	"Skills: 6,677 tokens":                    "",
	"Skills: 1.2":                             "",
	"rules(3)":                                "",
	"total 12\n\nskills":                      "",
	"- item 12\n- skills":                     "",
	"limit: 10\nrules apply":                  "",
	"| Skills |\n|--|\n| 3 |\n| 4 |\n":        "",
	"99999999999999999999 skills, 007 agents": "",
}

func TestCountSpellings(t *testing.T) {
	for text, want := range countSpellings {
		if got := countsIn(text); got != want {
			t.Errorf("counts in %q = %q, want %q", text, got, want)
		}
	}
}

func TestBounds(t *testing.T) {
	for _, tt := range []struct {
		text         string
		holds, fails int
	}{
		{"50 skills", 50, 51}, {"50+ skills", 50, 49}, {"50+ skills", 500, 0},
		{"over 50 skills", 51, 50}, {"about 50 skills", 57, 70}, {"about 50 skills", 44, 30},
	} {
		if c := onlyCount(t, tt.text); !c.Holds(tt.holds) || c.Holds(tt.fails) {
			t.Errorf("%q should hold of %d and not of %d", tt.text, tt.holds, tt.fails)
		}
	}
}

func TestWording(t *testing.T) {
	for want, texts := range map[Wording][]string{
		Total: {
			"This pack ships eight skills.", "We ship two skills.", "Acme currently provides 9 skills", "Includes 27 specialized agents",
			"It comes with 8 skills", "There are 8 skills.", "a total of 8 skills", "across 8 skills in total", "Skills: 8", "Total skills: 8",
		},
		Stated:   {"The tier has two skills", "a collection of 9 skills", "- **21 Skills** for you"},
		Definite: {"see the eight skills", "browse all 8 skills"},
		Plain:    {"spread across 8 skills", "Python (16 skills)", "Core skills (4)"},
		Subset: {
			"these two skills", "the other 9 skills", "spawn 3 agents", "if two skills need it", "3 new skills", "2-3 skills",
			"two or three skills", "up to 5 agents", "5 rules per quarter", "with 3 agents in parallel", "Each plugin has 3 skills",
			"New skills: 3", "one in five skills", "191 / 191 agents",
		},
	} {
		for _, text := range texts {
			if got := Read([]byte(text), onlyCount(t, text), testNames).Wording; got != want {
				t.Errorf("wording of %q = %d, want %d", text, got, want)
			}
		}
	}
}

func TestHeuristics(t *testing.T) {
	for want, texts := range map[Heuristic][]string{
		SectionPrefix:      {"the Section 13 rules apply", "Step 3 skills", "Phase Two agents"},
		HyphenatedCompound: {"the under-14 rules"},
		BillNumber:         {"the AB 1394 rules"},
		LegalYear:          {"The 2025 Rules"},
		VersionHistoryRow:  {"| 1.2.0 | 2026-01-02 | ships 8 skills |"},
		PastNarrative: {
			"Previously the pack held 8 skills.", "It shipped with 8 skills.", "Sweep 4 saw 8 skills", "up from 8 skills",
			"Originally, it\nwas about 8 skills", "a false positive on 8 skills", "Subagent B reported 8 skills",
			"- 2026-01-02: Synced. We have 8 skills.", "fix: sync counts (8 skills) (#693)", "27 skills → 3",
		},
		PastKeyword: {"It now ships 8 skills", "See earlier for the 8 skills"},
		RecordSection: {
			"# T\n## v1.2.0\n### Added\n8 skills", "## [1.2.0] - x\n8 skills", "## March 2026\n8 skills", "# T\n## Changelog\n8 skills",
			"<details>\n<summary>Release 1.2</summary>\n\n## New\n8 skills", "T\n===\n\n2026-01-02\n---\n8 skills",
		},
		"": {
			"This step ships 8 skills", "2025 rules", "| 1.2.0 | 8 skills |", "Previously it was small. It ships 8 skills.",
			"# Acme v1.2.0\n8 skills", "## 1.2.3 Access control\n8 skills", "## Current state (v1.2.0)\n8 skills",
			"## v1.2.0\n## Usage\n8 skills", "```sh\n# v1.2.0\n```\n8 skills", "<details><summary>v1.2</summary>\nx\n</details>\n\n8 skills",
		},
	} {
		for _, text := range texts {
			doc := Doc{Path: "README.md", Text: []byte(text)}
			if got := doc.CountHeuristic(onlyCount(t, text)); got != want {
				t.Errorf("heuristic of %q = %q, want %q", text, got, want)
			}
		}
	}
}

func TestRecordPaths(t *testing.T) {
	for want, paths := range map[bool]string{
		true: "CHANGELOG.md a/HISTORY.rst RELEASE_NOTES.md docs/plans/x.md docs/adr/0001-x.md notes/2026-01-02-x.md " +
			"docs/refactor-plan.md .changeset/x.md docs/v1.2/intro.md",
		false: "README.md PLANNING.md skills/writing-plans/SKILL.md docs/git-history.md docs/iso-27001.md docs/making-changes.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if IsRecord(path) != want {
				t.Errorf("IsRecord(%q) = %v", path, !want)
			}
		}
	}
}

func TestDescriptions(t *testing.T) {
	text := `{"name": "4 skills", "description": "a \"big\" 5 skills", "x": "6 skills"}` + "\ndescription = '''7 skills'''"
	ranges := Descriptions([]byte(text))
	for number, want := range map[string]bool{"4": false, "5": true, "6": false, "7": true} {
		if ranges.Contain(strings.Index(text, number)) != want {
			t.Errorf("%s skills: in a description should be %v", number, want)
		}
	}
}

// describe reads all there is to read of a text's claims, less their offsets.
func describe(t *testing.T, text string) []string {
	doc := Doc{Path: "README.md", Text: []byte(text)}
	counts, versions := testFinder.Find(doc.Text)
	var said []string
	for _, c := range counts {
		if c.Start < 0 || c.Start >= c.NumberEnd || c.NumberEnd > c.End || c.End > len(text) {
			t.Fatalf("%+v lies outside %q", c, text)
		}
		said = append(said, fmt.Sprint(text[c.Start:c.NumberEnd], c.Form, Read(doc.Text, c, testNames), doc.CountHeuristic(c)))
	}
	for _, v := range versions {
		said = append(said, fmt.Sprint(text[v.Start:v.End], v.Cue, v.Name, doc.PastHeuristic(v.Start, v.End)))
	}
	Descriptions(doc.Text)
	return said
}

func FuzzClaims(f *testing.F) {
	for text := range countSpellings {
		f.Add(text)
	}
	for text := range versionSpellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lf := describe(t, text)
		// A window that is cut in bytes may end elsewhere, so only short texts must agree.
		if len(text) > 40 || strings.Contains(text, "\r") {
			return
		}
		if crlf := describe(t, strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(lf, crlf) {
			t.Errorf("%q reads as %q with LF and %q with CRLF", text, lf, crlf)
		}
	})
}
