package contract

import (
	"cmp"
	"context"
	_ "embed"
	"os"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

//go:embed producer.cjs
var producerScript string

func hasProducer(n config.Node) bool { return n.Producer.Command != "" || n.Producer.Module != "" }

// producer is the last check: it must run, and leave a valid contract.
func (j *Job) producer(n config.Node) check.Check {
	cmd := shell.Command{Line: n.Producer.Command, Timeout: n.VerifyTimeout.Duration}
	export := cmp.Or(n.Producer.Export, "default")
	if cmd.Line == "" {
		// Not as arguments: a module may compare those with its own name to see if it is the program.
		cmd.Args = []string{"node", "-e", producerScript}
		cmd.Env = append(os.Environ(), "MECHANIC_MODULE="+pathname.Abs(j.cfg.Root, n.Producer.Module), "MECHANIC_EXPORT="+export, "MECHANIC_PRODUCES="+n.Produces)
	}
	command := check.Command("producer", cmd)
	return check.Check{
		Name: "producer", Command: cmp.Or(cmd.Line, export+"()") + " → " + n.Produces, Produces: true,
		Run: func(ctx context.Context, in check.Target) task.Check {
			result := command.Run(ctx, in)
			if why := outputProblem(in.Dir, n.Produces); result.Status == task.Pass && why != "" {
				result.Status, result.Summary = task.Fail, n.Produces+why
			}
			return result
		},
	}
}

func outputProblem(dir tree.Dir, path string) string {
	content, err := dir.Read(path)
	if err != nil {
		return ": " + err.Error()
	} else if content == nil {
		return " was not written"
	}
	if _, problem := shape.Parse(path, content); problem != nil {
		return " is invalid: " + problem.Message
	}
	return ""
}
