package agent

import (
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	for _, c := range []struct{ name, raw, want, wantErr string }{
		{"plain", "ok\n", "ok\n", ""},
		{"BOM and CRLF", "\xef\xbb\xbfa\r\nb", "a\nb", ""},
		{"UTF-16", "\xff\xfeo\x00k\x00", "ok", ""},
		{"colour", "\x1b[1;31mok\x1b[0m", "ok", ""},
		{"result", `{"result":"a\r\n\u001b[1mb","is_error":false}`, "a\nb", ""},
		{"response", `{"response":"ok","error":null}`, "ok", ""},
		{"no error", `{"result":"ok","error":""}`, "ok", ""},
		{"empty result", `{"result":"","note":"No findings. Files read: 3"}`, "", ""},
		{"JSON that is the reply", `{"findings":[]}`, `{"findings":[]}`, ""},
		{"flagged", `{"result":"no credit","is_error":true}`, "", "no credit"},
		{"error object", `{"error":{"message":"quota"}}`, "", "quota"},
		{"out of turns", `{"subtype":"error_max_turns","is_error":false}`, "", "error_max_turns"},
		{"binary", "\x00\x01\x02\x00\x00\x00\x07", "", "not text"},
	} {
		got, err := Clean([]byte(c.raw))
		if got != c.want || (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
			t.Errorf("%s: got %q, %v; want %q, %q", c.name, got, err, c.want, c.wantErr)
		}
	}
}
