package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/workspace"
)

// ScanFlags are the flags of every command that scans.
type ScanFlags struct {
	Where workspace.Options
	How   check.Options
}

// AddRoot adds the flag that chooses the repository.
func (f *ScanFlags) AddRoot(flags *pflag.FlagSet) {
	flags.StringVar(&f.Where.Root, "root", "", "check `DIR` (default: the git top level)")
}

// AddTree adds the flags that choose the index or a commit.
func (f *ScanFlags) AddTree(flags *pflag.FlagSet) {
	flags.BoolVar(&f.Where.Staged, "staged", false, "read files and facts from the git index")
	flags.StringVar(&f.Where.Ref, "ref", "", "read files and facts from commit `REV`")
}

// AddFiles adds the flags that say which files are read, and how.
func (f *ScanFlags) AddFiles(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.Where.Exclude, "exclude", nil, "leave out paths that match `GLOB` (repeatable)")
	flags.IntVarP(&f.How.Workers, "threads", "j", 0, "read files on `N` threads (default: one for each core)")
	f.How.MaxFileSize = 64 << 20
	flags.Var((*byteSize)(&f.How.MaxFileSize), "max-file-size", "refuse text files over `SIZE`")
}

// AddScan adds the flags that choose files and rules.
func (f *ScanFlags) AddScan(flags *pflag.FlagSet) {
	f.AddFiles(flags)
	flags.StringVar(&f.Where.Exemptions, "exemptions", "", "use exemption `FILE` (default .preflight/exemptions.json)")
	flags.StringSliceVar(&f.How.Rules, "rules", nil, "run only these rules: `ID[=LEVEL],...`")
}

// AddEvidence adds the flags that turn off kinds of judgement.
func (f *ScanFlags) AddEvidence(flags *pflag.FlagSet) {
	flags.BoolVar(&f.How.NoHistory, "no-history", false, "do not ask git for proof")
	flags.BoolVar(&f.How.NoHeuristics, "no-heuristics", false, "report what the heuristics would suppress")
}

// In opens the workspace, narrowed to paths, for the time of one call.
func (f *ScanFlags) In(cmd *cobra.Command, paths []string, do func(context.Context, *workspace.Workspace) error) error {
	if f.How.Workers < 0 {
		return errors.New("--threads cannot be negative; give 0 for one thread a core")
	}
	// An unset variable in a script must not turn into a scan of something else.
	for _, name := range []string{"root", "ref", "since", "exemptions"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	where := f.Where
	where.Paths = paths
	w, err := workspace.Open(cmd.Context(), where)
	if missing, ok := errors.AsType[*workspace.MissingPathError](err); ok {
		if meant, ok := nearestCommand(cmd, missing.Typed); ok {
			return fmt.Errorf("%s: no such file or directory; did you mean `%s`?", missing.Typed, meant)
		}
	}
	if err != nil {
		return err
	}
	defer w.Close()
	return do(cmd.Context(), w)
}

// byteSize is a flag such as 64MiB, 10M or 4096.
type byteSize int64

var sizeShifts = map[string]int{"": 0, "k": 10, "m": 20, "g": 30}

func (s *byteSize) Set(typed string) error {
	lower := strings.ToLower(strings.TrimSpace(typed))
	digits := strings.TrimRight(lower, "kmgib ")
	unit := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(lower[len(digits):]), "b"), "i")
	n, err := strconv.ParseInt(digits, 10, 32)
	shift, known := sizeShifts[unit]
	if err != nil || !known || n <= 0 {
		return errors.New("write a size such as 4096, 500KiB or 100MiB")
	}
	*s = byteSize(n << shift)
	return nil
}

func (s *byteSize) String() string {
	if *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}

func (*byteSize) Type() string { return "size" }
