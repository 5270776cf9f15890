//go:build cgo

package syntax

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/preflight/preflight/internal/treematch"
)

const hasParsers = true

var grammars = map[string]func() *sitter.Language{
	"go": golang.GetLanguage, "javascript": javascript.GetLanguage, "typescript": typescript.GetLanguage, "tsx": tsx.GetLanguage,
	"python": python.GetLanguage, "ruby": ruby.GetLanguage, "rust": rust.GetLanguage, "java": java.GetLanguage,
	"kotlin": kotlin.GetLanguage, "swift": swift.GetLanguage, "c": c.GetLanguage, "bash": bash.GetLanguage,
}

// The child takes over before main, so that no command or test can forget to let it.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		s := &server{sitter.NewParser(), map[Search]*treematch.Matcher{}, map[string]*sitter.Query{}}
		serve(os.Stdin, os.Stdout, stallLimit, s.answer)
		os.Exit(0)
	}
}

type server struct {
	parser    *sitter.Parser
	matchers  map[Search]*treematch.Matcher
	outliners map[string]*sitter.Query
}

// serve answers requests until its input ends, and ends the process if one takes longer than limit.
func serve(in io.Reader, out io.Writer, limit time.Duration, answerTo func(*request) response) {
	decoder, encoder := gob.NewDecoder(bufio.NewReaderSize(in, 64<<10)), gob.NewEncoder(out)
	var text []byte
	for {
		r := request{Text: text[:0]}
		if decoder.Decode(&r) != nil {
			return
		}
		text = r.Text
		// The parser's own limit is not checked inside a grammar's scanner, so the process is the limit.
		watchdog := time.AfterFunc(limit, func() { os.Exit(stalledExit) })
		answer := answerTo(&r)
		watchdog.Stop()
		if encoder.Encode(&answer) != nil {
			return
		}
	}
}

func (s *server) parse(text []byte) (*sitter.Tree, error) {
	return s.parser.ParseCtx(context.Background(), nil, text)
}

func (s *server) answer(r *request) (answer response) {
	grammar := grammars[r.Search.Language]()
	s.parser.SetLanguage(grammar)
	var err error
	if r.Task == outlineFile {
		answer.Outline, err = s.outline(grammar, r)
	} else {
		answer, err = s.search(grammar, r)
	}
	if bad, ok := errors.AsType[*treematch.Error](err); ok {
		answer.Bad = &BadSearch{bad.Offset, bad.Message}
	} else if err != nil {
		answer.Skipped = &Skipped{"the " + r.Search.Language + " grammar failed on it: " + err.Error()}
	}
	return answer
}

func (s *server) search(grammar *sitter.Language, r *request) (answer response, err error) {
	matcher := s.matchers[r.Search]
	if matcher == nil {
		if r.Search.Query != "" {
			matcher, err = treematch.CompileQuery(grammar, r.Search.Query)
		} else {
			matcher, err = treematch.CompilePattern(r.Search.Language, grammar, s.parse, r.Search.Pattern)
		}
		if err != nil {
			return answer, err
		}
		s.matchers[r.Search] = matcher
	}
	if r.Task == checkSearch {
		return response{Literals: matcher.Literals()}, nil
	}
	answer.Ranges, err = matcher.Find(s.parse, r.Text)
	return answer, err
}
