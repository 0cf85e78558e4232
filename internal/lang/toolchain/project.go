package toolchain

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/lang/npm"
)

// Project is a tree of files, on disk or in a commit. Paths are relative to it.
type Project struct {
	// Root is its folder, if it is on disk.
	Root string
	// Files lists them. Only Plan and Tools need it.
	Files []string
	Has   func(name string) bool
	// Read returns nil for a file that is not there.
	Read func(name string) []byte
}

// In is the project in a folder, without its Files.
func In(root string) Project {
	disk := npm.In(root)
	return Project{Root: root, Has: disk.Has, Read: disk.Read}
}

// HasTools reports whether the project shows any sign of tools of its own.
func (p Project) HasTools() bool {
	return p.Has("Makefile") || p.Has("Cargo.toml") ||
		slices.ContainsFunc(Table, func(t Toolchain) bool { return slices.ContainsFunc(t.Manifests, p.Has) })
}

// Script returns the first command that any toolchain has for a check of the whole project. Its Line may be empty.
func (p Project) Script(check Check) Command {
	for _, t := range Table {
		if t.Script == nil || !slices.ContainsFunc(t.Manifests, p.Has) {
			continue
		}
		if c := t.Script(p, check); c.Line != "" {
			return c
		}
	}
	return Command{}
}

// Builtin returns every toolchain's built-in commands for a check.
func (p Project) Builtin(check Check) (commands []Command) {
	for _, t := range Table {
		if t.Builtin != nil {
			commands = append(commands, t.Builtin(p, check)...)
		}
	}
	return commands
}

// Configured makes a command of a line in the config.
func (p Project) Configured(line string) Command {
	c := Command{Dir: ".", Line: line}
	for _, t := range Table {
		if t.Expand != nil && c.Script == "" {
			c.Script = t.Expand(p, line)
		}
	}
	return c
}

// Installed returns a text that changes when packages are installed in some folders of the project.
func (p Project) Installed(dirs []string) string {
	var stamps strings.Builder
	for _, dir := range dirs {
		folder := os.DirFS(filepath.Join(p.Root, dir))
		for _, t := range Table {
			for _, pattern := range t.Installed {
				matches, _ := fs.Glob(folder, pattern) // the patterns are valid
				for _, name := range matches {
					if info, err := fs.Stat(folder, name); err == nil {
						fmt.Fprintln(&stamps, dir, name, info.ModTime())
					}
				}
			}
		}
	}
	return stamps.String()
}
