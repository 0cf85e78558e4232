// Package logs reads failures out of log files, each occurrence once, and says
// where in the project they point. It keeps no state but a Position, which the
// caller stores, so that after a restart an old error does not look new.
//
// The text it returns is free of control characters, but not of secrets.
package logs

import (
	"fmt"
	"os"
	"strings"
	"time"

	"mechanic/internal/text/pathname"
)

// Log is one log file of a project.
type Log struct {
	Path string // Absolute, or relative to Root.
	Root string
	Dir  string // The folder that the writing process runs in, if known.
	// Eager is for a caller that will not read again. Otherwise a trace at the very
	// end of a log is held back until the log has been still for a second.
	Eager bool
	// Whole has a log read from its start on first sight, and not only its tail. It is for one that is known to be short and recent.
	Whole bool
}

// Failure is one error, however many times it occurred. Its details are the last occurrence's.
type Failure struct {
	Signature string // The same whatever the pids, times, ids and line numbers.
	Language  string // "node", "python", "go" or "shell"; empty for an outage logged without a trace.
	Message   string
	// File, Line and Column are those of Frames[0]. File is empty if no frame is in the project.
	File         string
	Line, Column int
	Frames       []Frame // The project's own, deepest first.
	Trace        string
	// At is the latest the failure can have happened: if Stamped, by its own timestamp
	// or the next in the log; else when the log was last written.
	At      time.Time
	Stamped bool
	Outage  string // What is wrong outside the code, such as "connection refused".
	Address string // The host, or host:port, that an outage names.
	Hint    string // What a model should know about the cause.
	// Dependency is the package that the program called, in a failure with no File.
	Dependency string `json:",omitempty"`
	Count      int
}

// IsUndefinedName reports whether the code used a name that it never declared or imported.
func (f Failure) IsUndefinedName() bool { return strings.Contains(f.Message, "is not defined") }

// Frame is a place in the project's source. Column is 0 when the trace has none.
type Frame struct {
	File         string // Relative to Root.
	Line, Column int
	Function     string
	Built        string // The file that really ran, if a source map led from it to File.
}

// Read returns the failures written since from, oldest first, and where to go on
// from. The zero Position reads only the log's tail. A missing log is no error.
func (l Log) Read(from Position) ([]Failure, Position, error) {
	path := pathname.Abs(l.Root, l.Path)
	info, err := os.Stat(path)
	switch {
	case os.IsNotExist(err):
		info = nil
	case err != nil:
		return nil, from, fmt.Errorf("read log: %w", err)
	case info.IsDir():
		return nil, from, fmt.Errorf("log %s is a folder: name the files in it, as in %s/*.log", l.Path, l.Path)
	case !info.Mode().IsRegular(), from.current(info): // PM2 may log to /dev/null.
		return nil, from, nil
	}
	r := collector{project: newProject(l.Root, l.Dir), latest: map[string]occurrence{}}
	from.Seen = from.Seen || l.Whole
	to, err := r.follow(path, info, from, l.Eager)
	if err != nil {
		return nil, from, fmt.Errorf("read log: %w", err)
	}
	return r.failures(), to, nil
}
