package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/rules"
	"github.com/preflight/preflight/scanner"
)

// scanTokensArgument makes this program the one that the token benchmarks time.
const scanTokensArgument = "-scan-tokens"

func init() {
	subcommands[scanTokensArgument] = scanTokens
	for _, n := range []int{10, 1000, 100_000} {
		benchmarks[fmt.Sprintf("tokens-%d", n)] = func(ctx context.Context, b *workbench) (contest, error) {
			return tokensContest(ctx, b, identifiers(n))
		}
	}
}

// tokensContest looks for names as whole tokens in Go's own source.
func tokensContest(ctx context.Context, b *workbench, names []string) (contest, error) {
	goroot, err := command{Args: []string{"go", "env", "GOROOT"}}.output(ctx)
	if err != nil {
		return contest{}, err
	}
	dir, list := filepath.Join(strings.TrimSpace(string(goroot)), "src"), filepath.Join(b.scratch, "names.txt")
	if err := os.WriteFile(list, []byte(strings.Join(names, "\n")+"\n"), 0o666); err != nil {
		return contest{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return contest{}, err
	}
	scan := command{Dir: dir, Args: []string{self, scanTokensArgument, list}}
	peer, err := ripgrep(dir, "*")
	if err != nil {
		return contest{}, err
	}
	// The glob names the directories that a scan leaves out.
	peer.Args = []string{peer.Args[0], "--no-config", "--no-unicode", "--hidden", "--glob", "!{vendor,build,dist,coverage}/"}
	if err := checkSameFiles(ctx, peer); err != nil {
		return contest{}, err
	}
	peer = peer.with("--line-number", "-wFf", list, ".")

	ours, err := tokenLines(ctx, scan)
	if err != nil {
		return contest{}, err
	}
	theirs, err := ripgrepLines(ctx, peer)
	if err != nil {
		return contest{}, err
	}
	fmt.Fprintf(b.out, "%d names: ", len(names))
	if !compare(b.out, ours, theirs) || len(ours) == 0 {
		return contest{}, errors.New("the two did not find the same lines, so their times cannot be compared")
	}
	return contest{ours: []entrant{{"scan", scan}}, peer: peer}, nil
}

// checkSameFiles makes sure that neither side is spared any reading.
func checkSameFiles(ctx context.Context, peer command) error {
	files, err := tree.Working(ctx, peer.Dir, nil)
	if err != nil {
		return err
	}
	listed, err := peer.with("--files").output(ctx)
	if err != nil {
		return err
	}
	if ours, theirs := len(files.Files()), bytes.Count(listed, []byte("\n")); ours != theirs {
		return fmt.Errorf("under %s the scan reads %d files and ripgrep %d, so their times cannot be compared", peer.Dir, ours, theirs)
	}
	return nil
}

// scanTokens prints PATH:LINE for each place under the current directory that has
// one of the names in a file.
func scanTokens(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New(scanTokensArgument + " takes one file of names")
	}
	list, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	files, err := tree.Working(ctx, dir, nil)
	if err != nil {
		return err
	}
	rule := rules.Tokens("token", strings.Fields(string(list)))
	result, err := scanner.Scan(ctx, files, files.Files(), []scanner.Rule{rule}, scanner.Options{})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for _, c := range result.Candidates {
		fmt.Fprintf(out, "%s:%d\n", c.Path, c.Line)
	}
	return out.Flush()
}

func tokenLines(ctx context.Context, scan command) (lines, error) {
	out, err := scan.output(ctx)
	if err != nil {
		return nil, err
	}
	found := lines{}
	for record := range strings.Lines(string(out)) {
		colon := strings.LastIndexByte(record, ':')
		line, err := strconv.Atoi(strings.TrimSpace(record[colon+1:]))
		if colon < 0 || err != nil {
			return nil, fmt.Errorf("the token scan printed %q, which is not PATH:LINE", record)
		}
		found[place{record[:colon], line}] = "a name"
	}
	return found, nil
}

var (
	// presentNames are all in Go's source.
	presentNames = strings.Fields(`ErrNoRows content_type MaxIdleConns user_data LastInsertId session_id created
		page_size ReadTimeout ErrShortWrite key_share invoice st_size TLSClientConfig sin_port NullString
		birthday ErrBadConn customer tv_nsec`)

	schemaWords = strings.Fields(`account address amount archive audit balance batch billing branch bucket campaign
		carrier category channel claim client code comment contact count country coupon created currency customer date
		deleted delivery device discount document driver email entry event expires export external file group hash
		history id import index invoice item key label language last ledger level limit line location login member
		message method name note number order owner parent payment period phone plan policy price product profile
		project quantity rate reason refund region report request role score session shipment source state status
		store tag tax team tenant ticket time token total type unit updated user value vehicle vendor version`)
)

// identifiers returns the same n names every time. Up to three in ten are known to
// be in Go's source. The rest are made as a schema's are, and few of those are.
func identifiers(n int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	names := append([]string(nil), presentNames[:min(3*n/10, len(presentNames))]...)
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	for len(names) < n {
		words := make([]string, 2+random.IntN(2))
		for i := range words {
			words[i] = schemaWords[random.IntN(len(schemaWords))]
		}
		if name := strings.Join(words, "_"); !taken[name] {
			names, taken[name] = append(names, name), true
		}
	}
	return names
}
