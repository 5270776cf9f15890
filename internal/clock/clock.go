// Package clock is the one source of dates, so that a run can be repeated.
package clock

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// lastSecond ends the year 9999. Later dates do not fit YYYY-MM-DD, and a
// larger value is usually in milliseconds.
const lastSecond = 253402300799

// Now returns the time in UTC: that of SOURCE_DATE_EPOCH if it is set and not
// empty, else the system's.
func Now() (time.Time, error) {
	value := strings.TrimSpace(os.Getenv("SOURCE_DATE_EPOCH"))
	if value == "" {
		return time.Now().UTC(), nil
	}
	seconds, err := strconv.ParseInt(value, 10, 64)
	if err != nil || seconds < 0 || seconds > lastSecond {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, which is not a date; set it to whole seconds since 1970, as `date +%%s` prints, or unset it", value)
	}
	return time.Unix(seconds, 0).UTC(), nil
}
