package claim

import (
	"path"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

var changelogNames = english.Set("changelog changelogs changes changeset changesets history news releases releasenotes whatsnew")

// IsChangelog reports whether a doc tells what changed in releases. Of the
// records that IsRecord knows, these alone are never acted on.
func IsChangelog(name string) bool {
	for segment := range strings.SplitSeq(strings.TrimSuffix(name, path.Ext(name)), "/") {
		joined := strings.Join(english.Words(segment), "")
		if changelogNames[joined] || strings.Contains(joined, "changelog") || strings.Contains(joined, "releasenotes") {
			return true
		}
	}
	return false
}
