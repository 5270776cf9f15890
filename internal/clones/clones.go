// Package clones finds functions that are copies of one another, and the copies
// that history shows to have drifted: one got an edit, and the other did not.
package clones

// A File is a source file and the functions in it.
type File struct {
	Path      string
	Text      []byte // decoded
	Functions []Function
}

// A Function is a function, a method, or a function literal that is bound to a
// name. Functions may nest.
type Function struct {
	Name       string
	Start, End int // in bytes
	Line       int // of its name, from 1
}

// A Site is one copy, and the line in it that best shows the point.
type Site struct {
	Path     string
	Function Function
	Line     int
	Text     string // the line, trimmed
}

// A Pair is two functions that are alike. With an Edit, A got it and B lacks it:
// A.Line is a line that the edit added, and B.Line is where the replaced text
// still stands, or where the fix would go.
type Pair struct {
	A, B       Site
	Similarity float64 // from 0 to 1
	Edit       *Edit
}

// An Edit is what one commit did to one place in a function.
type Edit struct {
	Commit         string // abbreviated
	Subject        string
	Removed, Added []string // trimmed lines
	IsFix          bool     // the subject reads like a fix
}
