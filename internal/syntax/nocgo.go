//go:build !cgo

package syntax

const hasParsers = false
