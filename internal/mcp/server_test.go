package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
)

const statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`

func echoName(_ context.Context, t *tool, _ arguments) (result toolResult) {
	result.add(t.name + "\nran")
	return result
}

func converse(t *testing.T, input string, call callFunc) string {
	t.Helper()
	var out strings.Builder
	if err := serve(t.Context(), strings.NewReader(input), &out, "v1", call); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func message(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + "}}\n"
}

var exchanges = []struct{ name, input, want string }{
	{"an older handshake", message("initialize", `"protocolVersion":"2024-11-05"`), `{"protocolVersion":"2024-11-05","serverInfo":{"name":"preflight","version":"v1"}`},
	{"an unknown handshake", message("initialize", `"protocolVersion":"1999"`), `"protocolVersion":"2025-11-25"`},
	{"discovery", message("server/discover", statelessMeta), `"supportedVersions":["2026-07-28","2025-11-25"`},
	{"a list", message("tools/list", ""), `"result":{"tools":[{"name":"scan"`},
	{"a stateless list", message("tools/list", statelessMeta), `"ttlMs":0,"cacheScope":"private","tools":`},
	{"a call", message("tools/call", `"name":"facts"`), `"result":{"content":[{"type":"text","text":"facts\nran"}],"isError":false}`},
	{"a stateless call", message("tools/call", `"name":"facts",`+statelessMeta), `"result":{"resultType":"complete"`},
	{"an unknown revision", message("tools/list", strings.Replace(statelessMeta, "2026", "2099", 1)), `"code":-32022`},
	{"an unknown tool", message("tools/call", `"name":"sweep_run"`), `"code":-32602`},
	{"arguments as a list", message("tools/call", `"name":"scan","arguments":[]`), `"code":-32602`},
	{"an unknown method", message("prompts/list", ""), `"code":-32601`},
	{"a BOM, CRLF and a blank line", "\ufeff" + `{"jsonrpc":"2.0","id":"a","method":"ping"}` + "\r\n\r\n", `"id":"a","result":{}`},
	{"a notification, and no last newline", `{"jsonrpc":"2.0","method":"x"}` + "\n" + `{"jsonrpc":"2.0","id":0,"method":"ping"}`, `"id":0,"result":{}`},
	{"not JSON", "hello\n", `"id":null,"error":{"code":-32700`},
	{"a batch", "[]\n", `"code":-32600`},
	{"a null id", `{"jsonrpc":"2.0","id":null,"method":"ping"}`, `"code":-32600`},
}

func TestEachRequestGetsOneLine(t *testing.T) {
	for _, tt := range exchanges {
		t.Run(tt.name, func(t *testing.T) {
			if got := converse(t, tt.input, echoName); !strings.Contains(got, tt.want) || strings.Count(got, "\n") != 1 {
				t.Errorf("got %s, want one line with %s", got, tt.want)
			}
		})
	}
}

func TestAnOverlongMessageEndsNothing(t *testing.T) {
	got := converse(t, strings.Repeat("x", maxMessage+9000)+"\n"+message("ping", ""), echoName)
	if !strings.Contains(got, "over 64 MiB") || !strings.HasSuffix(got, `"result":{}}`+"\n") || strings.Count(got, "\n") != 2 {
		t.Errorf("got %.500s", got)
	}
}

func TestACancelledCallEndsUnanswered(t *testing.T) {
	input := message("tools/call", `"name":"scan"`) + `{"jsonrpc":"2.0","id":2,"method":"ping"}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	got := converse(t, input, func(ctx context.Context, _ *tool, _ arguments) toolResult {
		<-ctx.Done()
		return toolResult{}
	})
	if want := `{"jsonrpc":"2.0","id":2,"result":{}}` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAClientThatLeftEndsTheServer(t *testing.T) {
	reader, out := io.Pipe()
	reader.Close()
	if err := serve(t.Context(), strings.NewReader(message("ping", "")), out, "", echoName); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want a closed pipe", err)
	}
}

func FuzzServe(f *testing.F) {
	for _, tt := range exchanges {
		f.Add(tt.input)
	}
	f.Add(message("tools/call", `"name":"dupes","arguments":{"paths":["a"],"triage":true,"max_findings":2,"checklist":"x"}`))
	f.Fuzz(func(t *testing.T, input string) {
		got := converse(t, input, func(_ context.Context, called *tool, given arguments) (result toolResult) {
			_, err := called.invoke(given, "root", "dir")
			result.IsError = err != nil
			return result
		})
		for line := range bytes.Lines([]byte(got)) {
			var r struct{ Result, Error json.RawMessage }
			if err := json.Unmarshal(line, &r); err != nil || (r.Result == nil) == (r.Error == nil) {
				t.Errorf("%s is neither a result nor an error: %v", line, err)
			}
		}
	})
}
