package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Settings is the configuration that decides which files git sees.
type Settings struct {
	// ExcludeFiles are the global ignore file and then info/exclude, which
	// overrides it. They need not exist.
	ExcludeFiles      []string
	IgnoreCase        bool
	PrecomposeUnicode bool // names on disk are recorded in NFC
	SparseCheckout    bool
	NoSymlinks        bool // symlinks are checked out as small plain files
}

// Settings reads the configuration.
func (r *Repo) Settings(ctx context.Context) (Settings, error) {
	out, err := r.output(ctx, "config", "-z", "--get-regexp",
		`^core\.(excludesfile|ignorecase|precomposeunicode|sparsecheckout|symlinks)$`)
	if err != nil && !saidNo(err) {
		return Settings{}, err
	}
	var s Settings
	global := defaultExcludesFile()
	for record := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		on := !hasValue || isTrue(value)
		switch key {
		case "core.excludesfile":
			global = value
		case "core.ignorecase":
			s.IgnoreCase = on
		case "core.precomposeunicode":
			s.PrecomposeUnicode = on && runtime.GOOS == "darwin"
		case "core.sparsecheckout":
			s.SparseCheckout = on
		case "core.symlinks":
			s.NoSymlinks = !on
		}
	}
	if rest, ok := strings.CutPrefix(global, "~/"); ok && os.Getenv("HOME") != "" {
		global = filepath.Join(os.Getenv("HOME"), rest)
	} else if strings.HasPrefix(global, "~") || strings.HasPrefix(global, "%(prefix)") {
		if out, err = r.output(ctx, "config", "-z", "--type=path", "--get", "core.excludesfile"); err != nil {
			return Settings{}, err
		}
		global = strings.TrimSuffix(out, "\x00")
	}
	if global != "" {
		s.ExcludeFiles = append(s.ExcludeFiles, absoluteFrom(r.TopLevel, global))
	}
	s.ExcludeFiles = append(s.ExcludeFiles, filepath.Join(r.CommonDir, "info", "exclude"))
	return s, nil
}

func defaultExcludesFile() string {
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Join(config, "git", "ignore")
	}
	home := os.Getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, ".config", "git", "ignore")
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "true", "yes", "on":
		return true
	}
	n, err := strconv.Atoi(value)
	return err == nil && n != 0
}
