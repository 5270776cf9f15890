package semver

import "testing"

func parse(t *testing.T, s string) Version {
	t.Helper()
	v, ok := Parse(s)
	if !ok {
		t.Fatalf("%q does not parse", s)
	}
	return v
}

func TestNames(t *testing.T) {
	for _, tt := range []struct {
		said, actual string
		want         bool
	}{
		{"1.4", "1.4.2", true}, {"1.4.x", "v1.4.2", true}, {"1.4.0", "1.4", true}, {"2026.6.1", "2026.06.1", true},
		{"2.0.0", "2.0.0-rc.1", true}, {"2.0.0rc1", "2.0.0-rc.1", true}, {"1.4.2", "1.4.2+build.7", true},
		{"1.4", "1.40.0", false}, {"1.4.1", "1.4.2", false}, {"2.0.0-rc.1", "2.0.0", false},
	} {
		if parse(t, tt.said).Names(parse(t, tt.actual)) != tt.want {
			t.Errorf("%s names %s should be %v", tt.said, tt.actual, tt.want)
		}
	}
}

func TestOrder(t *testing.T) {
	rising := []string{"0.9.9", "1.0.0-alpha", "1.0.0-beta", "1.0.0", "1.2", "1.10.0", "2026.01.1"}
	for i := 1; i < len(rising); i++ {
		if a, b := parse(t, rising[i-1]), parse(t, rising[i]); a.Compare(b) >= 0 || b.Compare(a) <= 0 {
			t.Errorf("%s should come before %s", rising[i-1], rising[i])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{"", "1", "1.", "1.2.3-", "v1.2.x", "1.2.3-rc.1+a", "99999999999.1"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if v, ok := Parse(s); ok && (v.Parts < 2 || !v.Names(v)) {
			t.Errorf("%q parses as %+v, which does not equal itself", s, v)
		}
	})
}
