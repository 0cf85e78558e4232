package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"mechanic/internal/shell"
)

func start(t *testing.T, args ...string) *Conn {
	t.Helper()
	conn, err := Start(shell.Command{Args: args}, Standard, func(string, json.RawMessage) any { return nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func TestAServerThatEndsLeavesItsLastWords(t *testing.T) {
	for script, want := range map[string]string{
		`read _; echo starting >&2; echo no room >&2; exit 3`:           "the server stopped (exit status 3): no room",
		`printf 'panic: nil map\n\ngoroutine 1:\nmain.f\n' >&2; exit 2`: "the server stopped (exit status 2): panic: nil map",
		`sleep 60 & kill -9 $$`:                         "the server stopped (signal: killed)",
		`printf 'Content-Length: 1\r\n\r\n?'; sleep 60`: "the server stopped (its answer could not be read)",
	} {
		conn := start(t, "sh", "-c", script)
		for range 2 {
			if err := conn.Call(t.Context(), "ask", nil, nil); err == nil || err.Error() != want {
				t.Errorf("%s: got %v, want %s", script, err, want)
			}
		}
	}
	if err := start(t, "/no/such/server").Call(t.Context(), "ask", nil, nil); !errors.Is(err, shell.ErrNotFound) {
		t.Errorf("a missing server gave %v", err)
	}
}

func TestAServerThatStopsReadingHoldsNobodyUp(t *testing.T) {
	conn := start(t, "sleep", "600")
	conn.Notify("tell", strings.Repeat("more than a pipe holds ", 50_000))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := conn.Call(ctx, "ask", nil, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPositionsAreConvertedBothWays(t *testing.T) {
	text := NewText([]byte("\ufeffa😀b\r\nc\u2028d\re\n\xfff"), "\r\n\u2028")
	for position, want := range map[Position][2]int{
		{0, 0}: {1, 4}, {0, 3}: {1, 9}, {0, 4}: {1, 10}, {1, 0}: {2, 1}, {2, 0}: {2, 5}, {3, 1}: {2, 8}, {4, 1}: {3, 2}, {4, 2}: {3, 3},
	} {
		if line, column := text.LineColumn(position); [2]int{line, column} != want || text.Position(line, column) != position {
			t.Errorf("%v is %d:%d and then %v, want %v", position, line, column, text.Position(line, column), want)
		}
	}
	for position, want := range map[Position][2]int{{0, 99}: {1, 10}, {99, 0}: {3, 3}, {-1, -1}: {1, 4}} {
		if line, column := text.LineColumn(position); [2]int{line, column} != want {
			t.Errorf("%v is %d:%d, want %v", position, line, column, want)
		}
	}
}

func TestEditsKeepTheirOrderAndMayNotOverlap(t *testing.T) {
	edit := func(from, to int, text string) TextEdit {
		return TextEdit{Range{Position{0, from}, Position{0, to}}, text}
	}
	text := NewText([]byte("abc\r\n"), "\r\n")
	if after, err := text.Apply([]TextEdit{edit(1, 2, "B"), edit(0, 0, "1\n"), edit(0, 0, "2\r\n")}); string(after) != "1\r\n2\r\naBc\r\n" {
		t.Errorf("got %q, %v", after, err)
	}
	if after, err := text.Apply([]TextEdit{edit(0, 2, ""), edit(1, 3, "")}); err == nil {
		t.Errorf("overlapping edits gave %q", after)
	}
}
