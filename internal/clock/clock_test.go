package clock

import (
	"strings"
	"testing"
	"time"
)

func TestSourceDateEpoch(t *testing.T) {
	for value, want := range map[string]string{
		"0":            "1970-01-01T00:00:00Z",
		"1700000000":   "2023-11-14T22:13:20Z",
		"253402300799": "9999-12-31T23:59:59Z",
	} {
		t.Setenv("SOURCE_DATE_EPOCH", value)
		if now, err := Now(); err != nil || now.Format(time.RFC3339) != want {
			t.Errorf("with %q, Now() = %v, %v; want %s", value, now, err, want)
		}
	}
}

func TestBadSourceDateEpoch(t *testing.T) {
	for _, value := range []string{"today", "2026-12-25", "-1", "1.5", "1700000000000"} {
		t.Setenv("SOURCE_DATE_EPOCH", value)
		if _, err := Now(); err == nil || !strings.Contains(err.Error(), value) {
			t.Errorf("with %q, the error is %v", value, err)
		}
	}
}

func TestSystemClock(t *testing.T) {
	t.Setenv("SOURCE_DATE_EPOCH", "")
	if now, err := Now(); err != nil || now.Location() != time.UTC || now.Year() < 2020 {
		t.Errorf("Now() = %v, %v", now, err)
	}
}
