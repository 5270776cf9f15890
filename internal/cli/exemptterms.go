package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/preflight/preflight/exempt"
)

// exemptionDays is how long an exemption lasts unless --expires says otherwise.
const exemptionDays = 90

// ExemptionTerms are the flags that every new exemption needs.
type ExemptionTerms struct{ reason, expires string }

// Add adds the flags to a command.
func (t *ExemptionTerms) Add(flags *pflag.FlagSet) {
	flags.StringVar(&t.reason, "reason", "", "`TEXT` that says why the line is right")
	flags.StringVar(&t.expires, "expires", "", "the last `DATE` on which it holds, as YYYY-MM-DD (default: in 90 days)")
}

func (t *ExemptionTerms) checkReason() error {
	if t.reason = strings.TrimSpace(t.reason); t.reason == "" {
		return errors.New("an exemption needs --reason; say why the line is right")
	}
	return nil
}

// Entry returns an entry that lacks only its place and its rule.
func (t *ExemptionTerms) Entry(now time.Time) (exempt.Entry, error) {
	if err := t.checkReason(); err != nil {
		return exempt.Entry{}, err
	}
	entry := exempt.Entry{Reason: t.reason, AcceptedOn: now.Format(time.DateOnly), Expires: t.expires}
	if t.expires == "" {
		entry.Expires = now.AddDate(0, 0, exemptionDays).Format(time.DateOnly)
	}
	if _, err := time.Parse(time.DateOnly, entry.Expires); err != nil {
		return entry, fmt.Errorf("--expires: %q is not a date; write it as YYYY-MM-DD", t.expires)
	}
	if entry.Expired(now) {
		return entry, fmt.Errorf("--expires: %s is in the past; give a date from %s on", t.expires, entry.AcceptedOn)
	}
	return entry, nil
}
