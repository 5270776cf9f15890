package preflight

import (
	"testing"

	"github.com/preflight/preflight/internal/cli/clitest"
)

func TestEveryCommandHasAnExample(t *testing.T) { clitest.RequireExamples(t, rootCommand()) }
