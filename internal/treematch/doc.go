// Package treematch finds code patterns and tree-sitter queries in source text.
//
// Patterns follow ast-grep's spelling and its default matching. $X is one named
// node, the same wherever it repeats, unless its name starts with an underscore.
// $$X may also be punctuation. $$$ and $$$X are a run of nodes, which ends at the
// first node that fits what follows it. Comments and trailing nodes are ignored.
//
// The package is empty without cgo.
package treematch
