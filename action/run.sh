#!/usr/bin/env bash
# Runs $TOOL with $ARGS for annotations, and again for the job's summary, since a
# stale doc is seldom part of the diff in which annotations are shown.
set -uo pipefail

# GitHub refuses a summary of over 1 MiB.
readonly summary_lines=1500

read -r -d '' -a arguments <<<"${ARGS:-}"

"$TOOL" ${arguments[@]+"${arguments[@]}"} --format github
status=$?

{
	printf '### %s\n\n' "$TOOL"
	# Indented, nothing that a scanned file says can end the block.
	"$TOOL" ${arguments[@]+"${arguments[@]}"} --format text 2>&1 | awk -v most="$summary_lines" '
		NR <= most { print "    " substr($0, 1, 600) (length($0) > 600 ? " [cut]" : "") }
		END { if (NR > most) print "\n" NR - most " more lines are left out; the log of the job has every finding." }'
} >>"$GITHUB_STEP_SUMMARY"

exit "$status"
