package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/text"
)

const historyHead = "| Date | Sweep | Subagents | Findings | Resulting PR | Detail | Summary |\n|---|---|---|---|---|---|---|\n"

var historyRow = lazy.Regexp(`^\|\s*\d{4}-\d\d-\d\d\s*\|\s*(\d+)(?:\s+iter\s+(\d+))?\s*\|`)

// ordinal returns the sweep and the iteration of a row of the history, or zeros for another line.
func ordinal(line string) (at [2]int) {
	if match := historyRow().FindStringSubmatch(line); match != nil {
		at[0], _ = strconv.Atoi(match[1])
		at[1], _ = strconv.Atoi(match[2])
	}
	return at
}

func readHistory(data []byte) ([]string, error) {
	content, err := text.DecodeString(data)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as text (%w); save it as UTF-8", historyFile, err)
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return slices.Collect(strings.Lines(content)), nil
}

// lastRecordedSweep keeps numbers rising in a clone that has the history and not the state.
func (s *Session) lastRecordedSweep() (last int, err error) {
	data, err := readOptional(s.workspace, historyFile)
	if err != nil {
		return 0, err
	}
	lines, err := readHistory(data)
	for _, line := range lines {
		last = max(last, ordinal(line)[0])
	}
	return last, err
}

// withRow puts a row in its place, newest first, and keeps every other line.
func withRow(lines []string, row string) string {
	at := ordinal(row)
	lines = slices.DeleteFunc(lines, func(line string) bool { return ordinal(line) == at })
	head := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(strings.ReplaceAll(line, " ", ""), "|Date|Sweep|")
	})
	if head < 0 || head+1 == len(lines) {
		return cmp.Or(strings.Join(lines, ""), "# Sweep history\n") + "\n" + historyHead + row
	}
	i := head + 2
	for ; i < len(lines); i++ {
		if other := ordinal(lines[i]); slices.Compare(other[:], at[:]) < 0 {
			break
		}
	}
	return strings.Join(slices.Insert(lines, i, row), "")
}

func (s *Session) writeRecords(st *state, status *Status) error {
	it, link := st.Current, "none"
	if len(it.Merged.Findings)+len(it.Merged.Dropped) > 0 {
		name := fmt.Sprintf("%.10s-sweep%d-iter%d.md", strings.Map(dateRune, it.Date), st.Sweep, status.Iteration)
		path, err := s.workspace.Writable(detailDir + name)
		if err == nil {
			err = atomicfile.Write(path, []byte(detail(st, status)))
		}
		if err != nil {
			return err
		}
		link = fmt.Sprintf("[detail](%s%s)", strings.TrimPrefix(detailDir, stateDir), name)
	}
	row := fmt.Sprintf("| %s | %d iter %d | %s | %s | %s | %s | %s |\n", plain.TableCell(it.Date), st.Sweep, status.Iteration,
		plain.TableCell(it.dispatched()), it.Merged.count(), plain.TableCell(cmp.Or(it.PR, "none")), link, plain.TableCell(summaryOf(st, status)))
	path, err := s.workspace.Writable(historyFile)
	if err != nil {
		return err
	}
	return atomicfile.Update(path, func(old []byte) ([]byte, error) {
		lines, err := readHistory(old)
		return []byte(withRow(lines, row)), err
	})
}

// dateRune keeps a stored date from leading out of the directory.
func dateRune(r rune) rune {
	if r < '0' || r > '9' {
		return '-'
	}
	return r
}

func (it *iteration) dispatched() string {
	names := slices.Clone(it.Team.Members)
	for i, name := range names {
		if slices.ContainsFunc(it.Merged.Failed, func(line string) bool { return strings.HasPrefix(line, "reviewer "+name) }) {
			names[i] += " (failed)"
		}
	}
	if it.Team.Authorized != "" {
		return strings.Join(names, ", ") + " only"
	}
	return strings.Join(names, ", ")
}

func summaryOf(st *state, status *Status) string {
	counts := map[string]int{}
	for _, o := range status.Outcomes {
		counts[o.State]++
	}
	counts["routed"] += counts["open"]
	var parts []string
	for _, state := range []string{"fixed", "routed", "deferred", "dismissed"} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if findings := st.Current.Merged.Findings; len(findings) > 0 {
		parts = slices.Insert(parts, 0, "first: "+shortened(findings[0].Title))
	}
	if st.Current.Team.Authorized != "" {
		parts = append(parts, "authorized: "+st.Current.Team.Authorized)
	}
	if st.Override != nil {
		parts = append(parts, "accept list overridden: "+st.Override.Reason)
	}
	return strings.Join(append(parts, status.verdict()), "; ")
}

func detail(st *state, status *Status) string {
	var out strings.Builder
	it := st.Current
	fmt.Fprintf(&out, "# Sweep %d, iteration %d\n\n## Trigger & state snapshot\n\n", st.Sweep, status.Iteration)
	for _, line := range slices.Concat([]string{
		"Trigger: " + cmp.Or(it.Trigger, "none given"), "Date: " + it.Date, "Commit: " + cmp.Or(it.Commit, "none"), "Baseline: " + status.Baseline,
	}, it.Facts) {
		fmt.Fprintf(&out, "- %s\n", plain.MarkdownText(line))
	}
	for _, tool := range Reviewers {
		fmt.Fprintf(&out, "\n## Subagent %s, %s\n\n", tool, assignments[tool].title)
		switch answer, asked := it.Answers[tool]; {
		case !asked:
			fmt.Fprintf(&out, "Not asked. Authorized: %s\n", plain.MarkdownText(it.Team.Authorized))
		case answer.Failure != "":
			fmt.Fprintf(&out, "Failed: %s\n", plain.MarkdownText(answer.Failure))
		default:
			fmt.Fprintln(&out, plain.MarkdownBlock(answer.Text))
		}
	}
	synthesis := it.Merged.Lines()
	for _, f := range it.Merged.Findings {
		for _, c := range f.Raw {
			if c.Position != "" {
				synthesis = append(synthesis, fmt.Sprintf("debate %s: %s ended at %s: %s", f.ID, c.Tool, c.Position, c.Rebuttal))
			}
		}
	}
	fmt.Fprintf(&out, "\n## Orchestrator synthesis\n\n%s\n\n## Resulting PR\n\n%s\n",
		plain.MarkdownBlock(strings.Join(append(synthesis, status.Lines(true)...), "\n")), plain.MarkdownText(cmp.Or(it.PR, "none")))
	return out.String()
}
