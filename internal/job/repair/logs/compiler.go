package logs

import (
	"regexp"
	"strconv"
	"strings"

	"mechanic/internal/text/lazy"
)

// compilerErrors are the one-line errors of the compilers that watchers run. Each pattern's groups are the file, line, column and message.
var compilerErrors = []struct {
	language, marker string
	pattern          func() *regexp.Regexp
}{
	{"go", ".go:", lazy.Regexp(`^(\S+\.go):(\d+):(\d+): (.+)`)},
	{"node", "error TS", lazy.Regexp(`^(\S.*?)[(:](\d+)[,:](\d+)(?:\):| -) error (TS\d+: .+)`)},
}

// parseCompilerErrors takes adjacent errors as one failure, at the first: the rest often follow from it.
func parseCompilerErrors(lines []line, _, i int) *trace {
	t := compilerError(lines[i].text)
	if t == nil {
		return nil
	}
	for t.first, t.next = i, i+1; t.next < len(lines); t.next++ {
		text := lines[t.next].text
		if compilerError(text) == nil && indentOf(text) == 0 {
			break
		}
	}
	return t
}

func compilerError(text string) *trace {
	for _, c := range compilerErrors {
		if !strings.Contains(text, c.marker) {
			continue
		}
		if m := c.pattern().FindStringSubmatch(text); m != nil {
			return &trace{language: c.language, message: m[4], frames: []Frame{frameAt(m[1], m[2], m[3])}}
		}
	}
	return nil
}

func frameAt(file, line, column string) Frame {
	f := Frame{File: file}
	f.Line, _ = strconv.Atoi(line) // What was not printed is 0.
	f.Column, _ = strconv.Atoi(column)
	return f
}

// A bundler's frames are all its own, and its message names the source: as Vite, Rolldown and esbuild write it.
var bundlerPlace = lazy.Regexp(`^\s*(?:File: |╭─\[ ?)(.+?)(?::(\d+):(\d+))?(?: ?\])?$|^(\S.*):(\d+):(\d+): ERROR: `)

func bundlerSites(messages []string) (sites []Frame) {
	for _, message := range messages {
		if m := bundlerPlace().FindStringSubmatch(message); m != nil {
			sites = append(sites, frameAt(m[1]+m[4], m[2]+m[5], m[3]+m[6]))
		}
	}
	return sites
}

var nextPlace = lazy.Regexp(`^ ?⨯ (\./.+?)(?::(\d+):(\d+))?$`)

// parseNextBuildError reads Next's build error: a place on one line, and the message on the next.
func parseNextBuildError(lines []line, _, i int) *trace {
	if !strings.Contains(lines[i].text, "⨯ ./") {
		return nil
	}
	m := nextPlace().FindStringSubmatch(lines[i].text)
	if m == nil {
		return nil
	}
	t := &trace{language: "node", frames: []Frame{frameAt(m[1], m[2], m[3])}, first: i, next: i + 1}
	for t.next < len(lines) && lines[t.next].text != "" && t.next-i < longestMessage {
		t.next++
	}
	t.message = strings.Join(texts(lines[i+1:t.next]), "\n")
	return t
}
