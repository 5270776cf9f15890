#!/usr/bin/env bash
# Replaces dist/ with an archive for each OS/ARCH argument (default: all), and their checksums.
set -euo pipefail
export LC_ALL=C TZ=UTC
umask 022
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
for target; do
	if ! [[ $target =~ ^(linux|darwin|windows)/(amd64|arm64)$ ]]; then
		echo "dist: unknown target $target; use linux, darwin or windows, then /amd64 or /arm64" >&2
		exit 2
	fi
done

host=$(go env GOHOSTOS)/$(go env GOHOSTARCH)
version=$(git describe --tags --always --dirty)
epoch=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"

for target; do
	export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=1
	name=preflight_${version//\//-}_${GOOS}_$GOARCH
	if [ "$target" != "$host" ]; then
		CGO_ENABLED=0 name+=_nocgo
	fi
	echo "dist: building $name" >&2
	go build -buildvcs=true -o "$stage/$name/" ./cmd/...
	cp LICENSE "$stage/$name/"
	scripts/notices.sh >"$stage/$name/NOTICES"
	(
		cd "$stage"
		# Fixed modes, times, owners and order give the same bytes on every run.
		chmod -R u=rwX,go=rX "$name"
		touch -d "@$epoch" "$name"/*
		if [ "$GOOS" = windows ]; then
			zip -qX "dist/$name.zip" "$name"/*
		else
			tar --format=ustar --owner=0 --group=0 --numeric-owner -cf - "$name"/* | gzip -n >"dist/$name.tar.gz"
		fi
	)
done

(cd "$stage/dist" && sha256sum preflight_* >checksums.txt)
rm -rf dist
mv "$stage/dist" dist
