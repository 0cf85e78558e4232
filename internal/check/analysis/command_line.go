package analysis

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// runCommand runs any command on the saved files, and reads it as a gate would.
func runCommand(r *request) (found []finding, err error) {
	if len(r.unsaved) > 0 {
		return nil, ErrNoBuffers
	}
	var whole bytes.Buffer
	command := shell.Command{Args: r.tool.Args, Dir: r.dir(), Live: &whole}
	command.Env = slices.Concat(os.Environ(), []string{"PATH=" + r.abs("node_modules/.bin") + ":" + os.Getenv("PATH")}, r.tool.Env)
	if r.tool.Scope != toolchain.Whole {
		command.Args = slices.Clone(command.Args)
		for _, name := range r.files {
			command.Args = append(command.Args, r.abs(name))
		}
	}
	result, err := shell.Run(r.ctx, command)
	if result.Status <= 0 || errors.Is(err, shell.ErrNotFound) {
		return nil, err
	}
	if result.Status > 128 { // how a shell reports a signal
		return nil, fmt.Errorf("it was killed by signal %d", result.Status-128)
	}
	for _, d := range toolchain.Read(diagnostic.Lines(strings.ReplaceAll(whole.String(), r.dir()+"/", ""))).Failures {
		if d.File != "" {
			d.File = r.name(d.File)
		}
		d.Message = cmp.Or(d.Message, d.Title)
		found = append(found, finding{Diagnostic: d})
	}
	if !slices.ContainsFunc(found, func(f finding) bool { return f.File != "" }) { // It may as well have crashed.
		return nil, fmt.Errorf("it fails, and names no file: %w", output{stderr: result.Output, status: result.Status}.failure())
	}
	return found, nil
}
