package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/config"
	"mechanic/internal/shell"
)

func checkCommand(ctx context.Context, c *checkRun) result {
	if c.Command == "" {
		return c.unconfigured(config.Expanded{}, `"command"`)
	}
	output, err := c.runCommand(ctx, nil)
	if err != nil {
		return down("failed", "%v", err)
	}
	return ok("ok", "%s", cmp.Or(shell.LastLine(output), "exit status 0"))
}

// runCommand returns the output of the probe's command, without colours, less what stdout takes.
func (c *checkRun) runCommand(ctx context.Context, stdout io.Writer) (string, error) {
	ran, err := shell.Run(ctx, shell.Command{Line: c.Command, Dir: c.config.Root, Stdout: stdout})
	output := ansi.Strip(ran.Output)
	if err != nil && !errors.Is(err, shell.ErrNotFound) {
		err = errors.New(strings.TrimSuffix(fmt.Sprintf("%v, want status 0: %s", err, shell.LastLine(output)), ": "))
	}
	return output, err
}
