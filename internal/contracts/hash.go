package contracts

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
)

const trailerLine = "# === FOUNDRY-AUTHORIZED-TRAILER (excluded from contract_sha256) ==="

var (
	lf, crlf = []byte("\n"), []byte("\r\n")

	changelogHeading = regexp.MustCompile(`(?m)^##[[:space:]]+(?:[0-9]+\.[[:space:]]+)?Changelog[[:space:]]*$`)
	sectionHeading   = regexp.MustCompile(`(?m)^##[[:space:]]`)
)

// A file is its bytes as they are stored, and as UTF-8.
type file struct{ raw, text []byte }

// hashHolds reports whether the covered part of the file has the hash, either as
// it is stored or as it was before a checkout or an editor changed its encoding
// or line ends.
func (f file) hashHolds(hash string, covered func([]byte) []byte) bool {
	matches := func(content []byte) bool { return sha256Hex(covered(content)) == hash }
	return slices.ContainsFunc([][]byte{f.raw, f.text}, func(content []byte) bool {
		if matches(content) {
			return true
		}
		unix := bytes.ReplaceAll(content, crlf, lf)
		return matches(unix) || matches(bytes.ReplaceAll(unix, lf, crlf))
	})
}

func sha256Hex(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// aboveTrailer returns what contract_sha256 covers.
func aboveTrailer(contract []byte) []byte {
	above, _, _ := bytes.Cut(contract, []byte("\n"+trailerLine))
	if bytes.HasPrefix(contract, []byte(trailerLine)) {
		above = nil
	}
	return slices.Concat(bytes.TrimRight(above, "\n"), lf)
}

// normative returns what spec_sha256 covers.
func normative(spec []byte) []byte {
	var regions []byte
	for rest := spec; ; {
		_, inside, _ := bytes.Cut(rest, []byte("<!-- normative -->"))
		region, after, closed := bytes.Cut(inside, []byte("<!-- /normative -->"))
		if !closed {
			break
		}
		regions, rest = append(append(regions, bytes.Trim(region, "\n")...), '\n'), after
	}
	if regions == nil {
		return withoutChangelog(spec)
	}
	return regions
}

func withoutChangelog(spec []byte) []byte {
	heading := changelogHeading.FindIndex(spec)
	if heading == nil {
		return spec
	}
	before, rest := spec[:heading[0]], spec[heading[1]:]
	if next := sectionHeading.FindIndex(rest); next != nil {
		return slices.Concat(before, rest[next[0]:])
	}
	return before
}
