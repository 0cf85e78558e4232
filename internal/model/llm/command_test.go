package llm

import (
	"testing"
	"time"

	"mechanic/internal/config"
)

func script(line string) config.Model { return config.Model{Command: []string{"sh", "-c", line}} }

func TestCommandReplies(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "sample-key")
	for line, want := range map[string]string{
		`echo "$CLAUDE_CODE_SAFE_MODE"`: "1\n",
		`echo '[{"type":"system"},{"type":"result","result":"text"},{"type":"other"}]'`: "text",
		`echo '[1]'`: "[1]\n",
		`cat`:        "Fix the code.\n\na(",
		`ls -A; echo "key: $ANTHROPIC_API_KEY"; echo noise >&2`:                         "key: \n",
		`echo '{"verdict":"APPROVE"}'`:                                                  `{"verdict":"APPROVE"}` + "\n",
		`echo '{"type":"result","result":"text","structured_output":null}'`:             "text",
		`echo '{"type":"result","result":"","structured_output":{"verdict":"REJECT"}}'`: `{"verdict":"REJECT"}`,
	} {
		if reply := mustChat(t, New(script(line)), asking("a(")); reply.Text != want {
			t.Errorf("%s: got %q", line, reply.Text)
		}
	}
}

func TestCommandFailures(t *testing.T) {
	slow := script("sleep 600")
	slow.Timeout.Duration = 50 * time.Millisecond
	for words, c := range map[string]struct {
		model config.Model
		kind  error
	}{
		"was not found": {config.Model{Command: []string{"no-such-program"}}, ErrUnavailable},
		"Not logged in": {script(`echo '{"type":"result","is_error":true,"result":"Not logged in"}'`), ErrUnavailable},
		"it broke":      {script("echo half; echo it broke >&2; exit 3"), ErrIncomplete},
		"2 MB":          {script("yes"), ErrIncomplete},
		"timed out":     {slow, ErrIncomplete},
	} {
		_, err := New(c.model).Chat(t.Context(), asking("a("))
		wantFailure(t, err, c.kind, words)
	}
}
