package toolchain

import (
	"path"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// Tool is a type checker or a linter, as one part of a project uses it.
type Tool struct {
	Name  string // "tsc", "gopls", "ruff"
	Check Check  // Types or Lint
	// Dir is the folder that it covers, relative to the project. Of two tools with one Name, the deeper one gets a file.
	Dir string
	// Uninstalled are the packages in Dir that stand alone and have not been installed, such as examples. It leaves them out.
	Uninstalled []string
	// Extensions are those of the files that it checks, with their dots. With none, it checks every file.
	Extensions []string
	// Settings are patterns for the names of the files whose change calls for a restart, such as "tsconfig*.json".
	Settings []string
	Scope    Scope
	// Protocol names the client in check/analysis that talks to it.
	Protocol string
	// Args is the program and its arguments.
	Args []string
	// Env is added to its environment.
	Env []string
	// WarningsFail means that the project runs a linter so that a warning fails it.
	WarningsFail bool
	// Missing, if set, says that the project uses the tool and does not have it, and what to do.
	Missing string
}

// Scope says whose diagnostics a change to a file can alter.
type Scope uint8

const (
	OwnFile   Scope = iota // only that file's
	Importers              // those of the files that import it too
	Whole                  // the tool checks all of its folder at once, whichever files are asked for
)

// Covers reports whether a file is in the tool's folder and of a kind that it checks.
func (t Tool) Covers(name string) bool {
	inside := func(dir string) bool { return pathname.IsUnder(name, dir) }
	return inside(t.Dir) && !slices.ContainsFunc(t.Uninstalled, inside) && (len(t.Extensions) == 0 || slices.Contains(t.Extensions, path.Ext(name)))
}

// ReadsSettings reports whether a change to a file calls for a restart.
func (t Tool) ReadsSettings(name string) bool { return named(name, t.Settings...) }

// Tools lists the project's tools for a kind of check. It needs Root and Files, and runs nothing of the project's.
func (p Project) Tools(check Check) (all []Tool) {
	for _, t := range Table {
		if find := t.Tools[check]; find != nil {
			all = append(all, find(p)...)
		}
	}
	return all
}

// String is "tsc", or "tsc in packages/web".
func (t Tool) String() string { return strings.TrimSuffix(t.Name+" in "+t.Dir, " in .") }

// IsConfig reports whether a file is the tool's own config, and not a manifest or a lock file.
func (t Tool) IsConfig(name string) bool {
	base := path.Base(name)
	return (strings.Contains(base, "config") || strings.Contains(base, "rc") || strings.Contains(base, t.Name)) && t.ReadsSettings(name)
}
