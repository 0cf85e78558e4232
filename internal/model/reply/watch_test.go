package reply

import (
	"fmt"
	"strings"
	"testing"
)

// watched streams a reply in pieces of a size, and returns how much of it was let through.
func watched(reply string, size int) (read int, err error) {
	judge := Watch(seeing(module, module))
	for ; read < len(reply) && err == nil; read += size {
		err = judge(reply[read:min(read+size, len(reply))])
	}
	return read, err
}

func counting(format string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// essay is prose that never repeats.
func essay(words int) string {
	return strings.Map(func(c rune) rune {
		if '0' <= c && c <= '9' {
			return c - '0' + 'a'
		}
		return c
	}, counting("word%d ", words)) + "\n"
}

func TestReplyThatHasGoneWrongIsStoppedEarly(t *testing.T) {
	good, rest := blockOf("  log(b);\n", "  say(b);\n"), essay(2000)
	for name, c := range map[string]struct {
		reply, why string
		within     int
	}{
		"an invented line":     {blockOf("  lag(b);\n"+module, module), `no line "lag(b);"`, 30},
		"lines out of order":   {blockOf("  return b;\n  log(b);\n"+module, module), "those lines together", 45},
		"two matches":          {blockOf("}\n", "") + blockOf("rate\n", "r\n") + blockOf("b\n", "c\n") + rest, "ambiguous", 150},
		"a block over again":   {strings.Repeat(good, 50), "again and again", 3*len(good) + 4},
		"a list that loops":    {counting("%d. The file has been updated to match the contract.\n", 100), "repeat itself", 400},
		"a loop in one line":   {good + strings.Repeat("and so on, ", 500), "repeat itself", 500},
		"code that loops":      {"```js\n" + strings.Repeat("check(again);\n", 2000), "repeat itself", 6000},
		"a rewrite over again": {strings.Repeat(fenced(first), 50), "repeat itself", 3 * len(fenced(first))},
		"prose":                {rest, "ran on", 4000},
	} {
		if read, err := watched(c.reply, 4); err == nil || !strings.Contains(err.Error(), c.why) || read > c.within {
			t.Errorf("%s: after %d bytes, %v; want %q within %d", name, read, err, c.why, c.within)
		}
	}
}

func TestRightReplyIsNeverStopped(t *testing.T) {
	insert := blockOf("  log(b);\n", "  log(b);\n  say(b);\n")
	rename := blockOf("  log(b);\n", "  say(b);\n")
	for name, reply := range map[string]string{
		"a repetitive REPLACE":    blockOf("  log(b);\n", strings.Repeat("  log('the same line, over and over');\n", 2000)),
		"a long explanation":      essay(400) + rename + essay(3000),
		"a block said twice":      rename + "To sum up:\n" + rename,
		"a block on a block":      rename + blockOf("  say(b);\n", "  shout(b);\n"),
		"other whitespace":        blockOf("\nfunction  second(b) {\n\n\tlog(b);\r\n", "function second(c) {\n"),
		"parts of lines":          blockOf("(b) {\n  log\n", "(b) {\n  say\n"),
		"the same words between":  strings.Repeat("Next, in the same file, make this further change:\n", 2) + counting("Next, in the same file, make this further change:\n"+blockOf("module.exports\n", "step(%d);\nmodule.exports\n"), 30),
		"a rewrite with a table":  fenced(strings.Replace(module, "  log(b);\n", strings.Repeat("  row([0, 0, 0, 0]);\n", 200), 1)),
		"a rewrite, then chatter": fenced(strings.Replace(module, "log", "say", 1)) + essay(3000),
		"no change":               NoChanges,
	} {
		if _, err := Apply(reply, seeing(module, module)); err != nil {
			t.Errorf("%s is not right: %v", name, err)
		}
		for _, size := range []int{1, 5, len(reply)} {
			if read, err := watched(reply, size); err != nil {
				t.Errorf("%s, in pieces of %d: stopped after %d bytes: %v", name, size, read, err)
			}
		}
	}
	if files, err := Apply(insert+insert, seeing(module, module)); err != nil || strings.Count(string(files[0].After), "say") != 1 {
		t.Errorf("a block said twice gave %q, %v", files, err)
	}
}
