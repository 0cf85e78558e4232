package gate

import (
	_ "embed"
	"path/filepath"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/ops/tools"
	"mechanic/internal/shell"
	"mechanic/internal/task"
)

//go:embed theme_check.cjs
var themeCheckScript string

// toolsDir is the folder of mechanic's own tools, or "" if they are not installed.
func toolsDir() string {
	dir, _ := tools.Dir() // runBuiltin reports their absence
	return dir
}

// builtinNeeds are those of a line that is a check which mechanic brings itself.
func builtinNeeds(line, home string) needs {
	if line != toolchain.ThemeCheck {
		return needs{}
	}
	bin, dir := ".mechanic/bin", toolsDir()
	return needs{
		path: []string{filepath.Join(home, bin)}, env: []string{"MECHANIC_TOOLS=" + dir}, readable: []string{dir},
		home: map[string]string{filepath.Join(bin, toolchain.ThemeCheck): themeCheckScript},
	}
}

// runBuiltin runs one of those checks. If it can give no verdict it is skipped, and the project's own checks still count.
func runBuiltin(c toolchain.Command, run func() check.Outcome) check.Outcome {
	skipped := func(why string) check.Outcome {
		return check.Outcome{OK: true, Ended: true, NoVerdict: why, Check: task.Check{Status: task.Skip, Summary: why}}
	}
	if _, err := tools.Dir(); err != nil {
		return skipped(strings.TrimPrefix(c.Line, "mechanic-") + " did not run: " + err.Error())
	}
	o := run()
	if why, found := strings.CutPrefix(shell.LastLine(o.Check.Output), "no verdict: "); found && o.OK {
		return skipped(why)
	}
	return o
}
