package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/text"
)

var colourCode = lazy.Regexp("\x1b\\[[0-9;?]*[A-Za-z]")

// An envelope is what Claude Code and Gemini print under --output-format json.
type envelope struct {
	Subtype  string          `json:"subtype"`
	Result   *string         `json:"result"`
	Response *string         `json:"response"`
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
	if e := (envelope{}); json.Unmarshal([]byte(reply), &e) == nil {
		if said := cmp.Or(e.Result, e.Response); said != nil {
			reply = colourCode().ReplaceAllString(*said, "")
		}
		hasError := !slices.Contains([]string{"", "null", "false", `""`}, string(e.Error))
		if hasError || e.IsError || strings.HasPrefix(e.Subtype, "error") {
			return "", fmt.Errorf("the agent reports an error: %.200s", cmp.Or(strings.TrimSpace(reply), string(e.Error), e.Subtype))
		}
	}
	return strings.ReplaceAll(reply, "\r\n", "\n"), nil
}
