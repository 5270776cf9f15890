// Package leaky has each kind of exported name, and lets foreign types through.
package leaky

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/preflight/preflight/internal/finding"
)

const Limit = 3

var Hook func(cmd *cobra.Command)

type Alias = finding.Level

type Opener interface{ Open(r io.Reader) bool }

type Box struct {
	Name   string `json:"name"`
	hidden *cobra.Command
	inner
}

type inner struct{ Promoted finding.Level }

func (inner) Size() int { return 0 }

func New(levels map[string][]finding.Level, sizes ...int) (*Box, error) { return nil, nil }

func (*Box) Open(r io.Reader) bool { return false }

func (*Box) shut(*cobra.Command) {}
