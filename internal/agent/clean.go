package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/text"
)

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

// An envelope is what Claude Code and Gemini print under --output-format json.
type envelope struct {
	Result   string          `json:"result"`
	Response string          `json:"response"`
	IsError  bool            `json:"is_error"`
	Error    json.RawMessage `json:"error"`
}

// Clean returns the text of a reply, however it was saved or wrapped.
func Clean(raw []byte) (string, error) {
	reply, err := text.DecodeString(raw)
	if err != nil {
		return "", fmt.Errorf("the reply is not text (%w)", err)
	}
	reply = colourCode().ReplaceAllString(reply, "")
	var e envelope
	if isEnvelope := json.Unmarshal([]byte(reply), &e) == nil; isEnvelope {
		if e.IsError || len(e.Error) > 0 && string(e.Error) != "null" {
			return "", fmt.Errorf("the agent reports an error: %.200s", cmp.Or(e.Result, string(e.Error)))
		}
		reply = cmp.Or(e.Result, e.Response, reply)
	}
	return strings.ReplaceAll(reply, "\r\n", "\n"), nil
}
