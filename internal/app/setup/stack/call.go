package stack

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/shell"
)

// call is one run of a program.
type call struct {
	dir    string
	args   []string // with quotes removed and variables replaced
	stdout string   // the file that its output is sent to
	// env and written are its assignments and args for a shell. written is nil if the call cannot be lifted out of its script.
	env, written []string
}

// program is the name of what is run, without its path or version.
func (c call) program() string { return programOf(c.args[0]) }

func programOf(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "@")
	return name
}

// launchers find a program, or set its variables, and run it.
const launchers = "npx bunx pnpx npm pnpm yarn bun go uv poetry env cross-env dotenv dotenvx env-cmd docker"

// launching returns the index of the argument that is one of some programs, or -1 if the call runs none of them.
func (c call) launching(programs string) int {
	at := slices.IndexFunc(c.args, func(word string) bool { return among(programs, programOf(word)) })
	if at > 0 && (!among(launchers, c.program()) || slices.ContainsFunc(c.args[:at], func(word string) bool { return among("install i add get build pull", word) })) {
		return -1
	}
	return at
}

// from returns the call without the launchers before an argument.
func (c call) from(at int) call {
	c.args = c.args[at:]
	if c.written != nil {
		c.written = c.written[at:]
	}
	return c
}

// downloads reports whether the launcher fetches the program at an argument, in place of using the project's own.
func (c call) downloads(at int) bool {
	return at > 0 && strings.Contains(path.Base(c.args[at]), "@") ||
		slices.ContainsFunc(c.args[:at], func(word string) bool { return among("dlx pnpx docker -y --yes", word) })
}

// flags returns the values of the options that match some patterns, written with "=" or without.
func (c call) flags(names string) (values []string) {
	for i, word := range c.args {
		switch name, value, joined := strings.Cut(word, "="); {
		case !among(names, name):
		case joined:
			values = append(values, value)
		case i+1 < len(c.args):
			values = append(values, c.args[i+1])
		}
	}
	return values
}

func (c call) flag(names string) string {
	if values := c.flags(names); values != nil {
		return values[0]
	}
	return ""
}

func (c call) hasFlag(names string) bool {
	return slices.ContainsFunc(c.args[1:], func(word string) bool { return among(names, word) })
}

// operands returns the arguments that are neither options, nor the values of those that are named.
func (c call) operands(valued string) (words []string) {
	for i, word := range c.args[1:] {
		if !strings.HasPrefix(word, "-") && !among(valued, c.args[i]) {
			words = append(words, word)
		}
	}
	return words
}

// line writes the call for a shell at the root, with something else in place of its program.
func (c call) line(program string) string {
	words := slices.Concat(c.env, []string{program}, c.written[1:])
	if c.stdout != "" {
		words = append(words, ">", shell.Word(c.stdout))
	}
	return in(c.dir, strings.Join(words, " "))
}

// in makes a line run in a folder, and leaves the next at the root.
func in(dir, line string) string {
	if dir == "." {
		return line
	}
	return "(cd " + quotePath(dir) + " && " + line + ")"
}

// quotePath also keeps a name from being taken for an option.
func quotePath(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return shell.Word(name)
}

func relative(dir, name string) string {
	rel, _ := filepath.Rel(dir, name) // both are relative to the root
	return rel
}

func newCall(dir string, args ...string) call {
	c := call{dir: dir, args: args}
	for _, word := range args {
		c.written = append(c.written, shell.Word(word))
	}
	return c
}
