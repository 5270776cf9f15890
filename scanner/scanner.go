// Package scanner reads and decodes files in parallel, runs rules on their
// text, and returns what the rules report in a fixed order. It knows no rule;
// package rules has some, and a [Rule] of your own is one function.
//
// UTF-8 with or without a byte order mark, UTF-16 with one, Latin-1 and CRLF
// all give the same candidates.
package scanner

// A Rule proposes candidates.
type Rule struct {
	ID string
	// Run is called once for each text file, from several goroutines at once.
	// On one file, rules run one after another in the order given.
	Run func(*Pass)
}

// A Pass is one rule's view of one file. It is valid only until Run returns.
type Pass struct {
	Path  string
	Index int // of Path among the paths given to Scan
	// Text is the file as UTF-8, with no byte order mark and with its own line
	// ends. Do not change it, and copy any part that you keep.
	Text []byte

	rule    string
	matches []ruleMatch
}

// A Match is the part Text[Start:End] of a file, and what is wrong with it.
type Match struct {
	Start, End int
	Message    string
}

type ruleMatch struct {
	Match
	rule string
}

// Report proposes a candidate. Matches may be reported in any order.
func (p *Pass) Report(m Match) {
	p.matches = append(p.matches, ruleMatch{m, p.rule})
}

// Options tune a scan. The zero value gives the defaults.
type Options struct {
	Workers     int   // how many files are scanned at once; GOMAXPROCS by default
	MaxFileSize int64 // in bytes; 64 MiB by default
}

// A Result is what a scan found. It does not depend on the number of workers.
type Result struct {
	Candidates []Candidate // in the order of the paths, then by offset, then by rule ID
	Skipped    []Skipped   // in the order of the paths
	Files      int         // how many were scanned, not counting the skipped
}

// A Candidate is a match, placed in its file.
type Candidate struct {
	Rule   string
	Path   string
	Line   int    // from 1
	Column int    // in characters, from 1
	Text   string // the line, trimmed, and cut round the match to 200 characters
	// LineHash identifies the line by its text, as package exempt does.
	LineHash string
	Message  string
}

// Skipped is a file that no rule saw.
type Skipped struct {
	Path   string
	Reason string // "binary" for a binary file of any size, else a phrase for people
	// TooLarge marks a text file over the size limit.
	TooLarge bool
}
