package english

import "strings"

// Set makes a set of the words in a text.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// notPlural lists words that only look it.
var notPlural = Set(`alias always atlas aws bias canvas chaos christmas cms cors cosmos does dns gas gcs has https ios
	its jenkins k8s kubernetes lens less macos news nodejs perhaps plus postgres redis rails sass saas series sms
	species this tls was windows yes`)

var irregular = map[string]string{
	"analyses": "analysis", "caches": "cache", "cookies": "cookie", "criteria": "criterion", "indices": "index",
	"matrices": "matrix", "movies": "movie", "aliases": "alias", "statuses": "status", "quizzes": "quiz",
	"apis": "api", "clis": "cli", "uis": "ui", "uris": "uri", "wikis": "wiki", "emojis": "emoji", "menus": "menu",
	"lenses": "lens", "heroes": "hero",
}

// IsPlural guesses whether a lower-case word is a plural noun.
func IsPlural(word string) bool {
	if irregular[word] != "" {
		return true
	}
	if len(word) < 4 || word[len(word)-1] != 's' || notPlural[word] {
		return false
	}
	for _, ending := range []string{"ss", "us", "is", "js", "ics", "ops", "'s"} {
		if strings.HasSuffix(word, ending) {
			return word == "topics" || word == "metrics" || word == "rubrics" || word == "epics" || word == "loops"
		}
	}
	return true
}

// Singular returns the singular of a lower-case plural, or the word itself.
func Singular(plural string) string {
	if singular := irregular[plural]; singular != "" {
		return singular
	}
	if !IsPlural(plural) {
		return plural
	}
	if stem, ok := strings.CutSuffix(plural, "ies"); ok && len(stem) > 1 {
		return stem + "y"
	}
	for _, ending := range []string{"sses", "xes", "ches", "shes"} {
		if strings.HasSuffix(plural, ending) {
			return plural[:len(plural)-2]
		}
	}
	return plural[:len(plural)-1]
}
