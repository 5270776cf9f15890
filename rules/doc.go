// Package rules builds scanner rules from plain values.
package rules
