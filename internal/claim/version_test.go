package claim

import (
	"strings"
	"testing"
)

var versionSpellings = map[string]string{
	"It is currently 1.4.2.":                    "current 1.4.2",
	"The current version is `v1.4`":             "current 1.4",
	"**Current Version**: 2026.08.370":          "current 2026.08.370",
	"we are now at **1.10.x**":                  "current 1.10.x",
	"the latest release,":                       "",
	"latest minor (currently 0.25.x)":           "current 0.25.x",
	"Latest release: 2.0.0-rc.1":                "current 2.0.0-rc.1",
	"### v4.1 (Current)":                        "current 4.1",
	"1.4.2 is the latest release":               "current 1.4.2",
	"Acme is currently at 1.4.2":                "current 1.4.2 acme",
	"Node is currently 20.1.0":                  "current 20.1.0 foreign",
	"https://x.io/badge/version-4.0.3-blue.svg": "pin 4.0.3",
	"https://x.io/badge/acme-v1.4-green":        "pin 1.4 acme",
	"pip install Acme==4.0.3":                   "pin 4.0.3 acme",
	"npm i @acme/cli@1.4":                       "pin 1.4 @acme/cli",
	"go install x.io/o/acme/cmd/a@v1.4.0":       "pin 1.4.0 acme",
	`acme = "0.7"`:                              "pin 0.7 acme",
	"**Status: v1.4.2.** Built daily":           "mention 1.4.2",
	"<sub>Acme v4.1.5 - tools</sub>":            "mention 4.1.5 acme",

	"Acme 1.2.0 added a flag":             "",
	"since version 1.2.0":                 "",
	"Latest TensorFlow 3.0 features":      "",
	"Current: 0.02%":                      "",
	"currently 1.5 GB":                    "",
	"use the latest 0.1+":                 "",
	"now 1.5":                             "",
	"Current task: Task 2.3":              "",
	"https://x.io/badge/python-3.11-red":  "",
	"npm i @types/acme@1.2.3 other@1.2.3": "",
	"currently 10.0.0.1.5":                "",
}

func TestVersionSpellings(t *testing.T) {
	for text, want := range versionSpellings {
		_, versions := testFinder.Find([]byte(text))
		var got []string
		for _, v := range versions {
			got = append(got, map[Cue]string{Mention: "mention", Current: "current", Pin: "pin"}[v.Cue], v.Literal, v.Name)
			if v.Foreign {
				got = append(got, "foreign")
			}
		}
		if got := strings.Join(strings.Fields(strings.Join(got, " ")), " "); got != want {
			t.Errorf("versions in %q = %q, want %q", text, got, want)
		}
	}
}
