// Package analysis keeps a project's type checkers and linters running, and knows what
// each says of every file. It can also ask them about edits that have not been saved.
package analysis

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/diff"
)

// Buffers holds unsaved contents, which stand in for the files on disk. A buffer
// may be for a file that is not on disk. A nil one stands for a file that has been deleted.
type Buffers map[string][]byte

// Analyzer is one running tool. It is called by one goroutine at a time, and writes nothing in the project.
// Paths are relative to the project, with slashes. Lines and columns count from 1, columns in bytes.
type Analyzer interface {
	// Changed tells it of files that have been saved, created or deleted. The next answer must reflect them.
	Changed(paths []string)
	// Diagnose returns the errors in some files, and no warnings or hints. A file that the tool's settings
	// leave out has none. A tool whose Scope is Whole returns the errors of all its files.
	// Each has File, Line, Column, Code and Message, and its end if that is known.
	// An error means that there is no verdict, except an Unjudged, which comes with the other files' errors. If ctx ends, it returns promptly and can still be used.
	Diagnose(ctx context.Context, files []string, unsaved Buffers) ([]diagnostic.Diagnostic, error)
	Close()
}

// ErrNoBuffers is from an Analyzer that can only check what is on disk.
var ErrNoBuffers = errors.New("it cannot check unsaved files")

// Unjudged is the error for files that have no verdict because their own project's settings are
// broken. It says why, by file. The tool goes on checking its other projects.
type Unjudged map[string]string

// Reasons lists each once.
func (u Unjudged) Reasons() []string { return slices.Compact(slices.Sorted(maps.Values(u))) }

func (u Unjudged) Error() string { return strings.Join(u.Reasons(), "; ") }

func (u Unjudged) orNil() error {
	if len(u) == 0 {
		return nil
	}
	return u
}

// Fixer is an Analyzer whose tool offers fixes of its own.
type Fixer interface {
	// Fixes returns all that the tool offers for a diagnostic, best first, those that only silence it included.
	Fixes(ctx context.Context, d diagnostic.Diagnostic, unsaved Buffers) ([]Fix, error)
}

// Fix is an edit that a tool offers.
type Fix struct {
	Title string
	// Name is the tool's own name for the kind of fix, such as tsserver's "import", or else the rule's.
	Name string
	// Safe means that the tool itself vouches that it keeps the code's meaning, as ruff and ESLint's autofixes do.
	Safe bool
	// Files have the unsaved buffer, if there is one, as their Before.
	Files []diff.File
}

// Navigator is an Analyzer that can say where a name is defined.
type Navigator interface {
	// Definition returns where the name at a place is defined, leaving out what is not in the project.
	Definition(ctx context.Context, at Place) ([]Place, error)
}

// Place is a position in a file.
type Place struct {
	File         string
	Line, Column int
}

// Start starts a tool for the project in root. The context is only for the start.
type Start func(ctx context.Context, root string, tool toolchain.Tool) (Analyzer, error)

// Protocols has a client for each toolchain.Tool.Protocol.
var Protocols = map[string]Start{}
