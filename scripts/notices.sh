#!/usr/bin/env bash
# Prints the licences of what the commands link, for the current GOOS, GOARCH and CGO_ENABLED.
set -euo pipefail
export LC_ALL=C

heading() { printf '\n======== %s ========\n\n' "$1"; }

licence_files() {
	find "$1" -type f ! -name '*.go' \( -iname 'licen[cs]e*' -o -iname 'copying*' \
		-o -iname 'copyright*' -o -iname 'notice*' -o -iname 'patents*' \) | sort
}

# Some bundled C libraries state their licence only in the comment that opens a file.
opening_comment() {
	heading "$module/$1"
	sed '/\*\//q' "$dir/$1"
}

# The binding bundles the grammars without their licence files, so name each source.
grammar_sources() {
	heading "$module: bundled tree-sitter runtime and grammars"
	echo "Each is under the licence in its own repository:"
	echo https://github.com/tree-sitter/tree-sitter
	go list -deps ./cmd/... | sed -n "s|^$module/\([^/]*\).*|\1|p" | sort -u | while read -r language; do
		awk -F'"' -v want="$language" '$2 == "language" { name = $4 }
			$2 == "url" && name == want { print $4; found = 1 }
			END { if (!found) print "notices: no source is listed for the grammar " want > "/dev/stderr"; exit !found }' \
			"$dir/_automation/grammars.json"
	done
}

echo "preflight and driftsweep include the following software."
for name in LICENSE PATENTS; do
	heading "$(go env GOVERSION) $name"
	cat "$(go env GOROOT)/$name"
done

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/... |
	sort -u | while read -r module version dir; do
	files=$(licence_files "$dir")
	if [ -z "$files" ]; then
		echo "notices: $module has no licence file in $dir; find its terms before releasing" >&2
		exit 1
	fi
	while read -r file; do
		heading "$module $version ${file#"$dir"/}"
		cat "$file"
	done <<<"$files"
	case $module in
	github.com/pganalyze/pg_query_go/*)
		opening_comment parser/protobuf-c.c
		opening_comment parser/xxhash.c
		;;
	github.com/smacker/go-tree-sitter) grammar_sources ;;
	esac
done
