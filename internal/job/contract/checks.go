package contract

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// addChecks gives a step a group's commands in the order that they run: generators, verify, producers.
func (j *Job) addChecks(step *engine.Edit, g *group, editable []string) {
	var producers []check.Check
	for _, n := range g.nodes {
		if n.Generate != "" && !slices.ContainsFunc(step.Checks, func(c check.Check) bool { return c.Command == n.Generate }) {
			generate := check.Command("generate", shell.Command{Line: n.Generate, Timeout: n.VerifyTimeout.Duration})
			step.Checks = append(step.Checks, check.Generator(generate))
		}
		step.Generates = append(step.Generates, n.Generates...)
		if n.Produces != "" && !slices.Contains(editable, n.Produces) {
			step.Generated = append(step.Generated, n.Produces)
		}
		if hasProducer(n) {
			producers = append(producers, producer(n))
		}
	}
	verify := check.Command("verify", j.verify(g))
	if verify.OnlyNew = step.Earlier != nil; verify.Command == "" {
		verify, step.Labels = check.Skipped("verify", "the node has no verify command"), []string{task.Unverified}
	}
	step.Checks = append(append(step.Checks, verify), producers...)
	for i := 0; j.confine != nil && i < len(step.Checks); i++ {
		step.Checks[i] = j.confine(step.Checks[i])
	}
}

func (j *Job) verify(g *group) shell.Command {
	verify := shell.Command{Line: g.nodes[0].Verify}
	for _, n := range g.nodes {
		verify.Timeout = max(verify.Timeout, n.VerifyTimeout.Duration)
	}
	return verify
}

//go:embed producer.cjs
var producerScript string

func hasProducer(n config.Node) bool { return n.Producer.Command != "" || n.Producer.Module != "" }

// producer is the last check: it must run, and leave a valid contract.
func producer(n config.Node) check.Check {
	cmd := shell.Command{Line: n.Producer.Command, Timeout: n.VerifyTimeout.Duration}
	export := cmp.Or(n.Producer.Export, "default")
	if cmd.Line == "" {
		cmd.Args = []string{"node", "-e", producerScript}
	}
	return check.Check{
		Name: "producer", Command: cmp.Or(cmd.Line, export+"()") + " → " + n.Produces, Produces: true,
		Run: func(ctx context.Context, in check.Target) task.Check {
			cmd := cmd
			if cmd.Line == "" { // Not as arguments: a module may compare those with its own name to see if it is the program.
				cmd.Env = []string{"MECHANIC_MODULE=" + pathname.Abs(string(in.Dir), n.Producer.Module), "MECHANIC_EXPORT=" + export, "MECHANIC_PRODUCES=" + n.Produces}
			}
			if cmd.Env != nil && in.Sandbox == nil { // a sandbox chooses its own
				cmd.Env = append(os.Environ(), cmd.Env...)
			}
			result := check.Command("producer", cmd).Run(ctx, in)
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
