package contract

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/job/contract/carry"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/model/prompt"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// Next is always the one edit that brings a group up to its contract.
func (j *Job) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	i := slices.IndexFunc(j.groups, func(g *group) bool { return g.key() == t.Key })
	if i < 0 {
		return engine.End{State: task.Stale, Reason: "its node is no longer in the config"}, nil
	}
	g := j.groups[i]
	d, err := j.driftOf(ctx, g)
	switch {
	case err != nil:
		return nil, err
	case d == nil:
		return engine.End{State: task.Stale, Reason: "withdrawn: " + g.consumes + " has changed back"}, nil
	case d.problem != nil || d.contract.Fingerprint() != t.Fingerprint:
		return engine.End{State: task.Stale, Reason: g.consumes + " has changed again"}, nil
	}
	owned, err := j.owned(g)
	if err != nil {
		return nil, err
	}

	step := engine.Edit{Name: "reconcile", Rules: owned.Rules, Brief: d.brief(owned.Editable), Last: true, Suggest: d.suggest}
	verify := j.verify(g)
	var producers []check.Check
	for _, n := range g.nodes {
		step.MaxAttempts = max(step.MaxAttempts, n.MaxReconcileAttempts)
		step.Memos = append(step.Memos, memoOf(n, d.content, baseline{}))
		if n.Produces != "" && !slices.Contains(owned.Editable, n.Produces) {
			step.Generated = append(step.Generated, n.Produces)
		}
		if hasProducer(n) {
			producers = append(producers, j.producer(n))
		}
	}
	first := check.Command("verify", verify)
	if verify.Line == "" {
		first, step.Labels = check.Skipped("verify", "the node has no verify command"), []string{task.Unverified}
	}
	step.Checks, step.Baseline = append([]check.Check{first}, producers...), verify.Line != ""
	// When no edit can be proposed, an edit made by hand must still be able to end the drift.
	byHand := owned.touched && (t.Mode.NoModel || owned.blocked != "")
	step.TryFirst = d.Outside || verify.Line != "" && len(t.Attempts) == 0 && (byHand || j.arrivedByGit(ctx, d, owned.Editable))
	if owned.blocked != "" {
		step.Brief = prompt.Brief{}
	}
	return step, nil
}

func (j *Job) verify(g *group) shell.Command {
	verify := shell.Command{Line: g.nodes[0].Verify}
	for _, n := range g.nodes {
		verify.Timeout = max(verify.Timeout, n.VerifyTimeout.Duration)
	}
	return verify
}

// suggest offers the edits that rules can make.
func (d *drift) suggest(_ context.Context, files map[string][]byte) (engine.Suggestions, error) {
	result := carry.Changes(d.Changes, files)
	all := engine.Suggestions{By: task.Rule, Provable: true, Doubt: result.Doubt}
	for _, option := range result.Options {
		all.Options = append(all.Options, engine.Suggestion{Summary: option.Summary, Files: option.Files})
	}
	return all, nil
}

// The prompt's limits, in bytes: for the change, the contract around it, and the code.
const changeRoom, sectionRoom, codeRoom = 4000, 1200, 6000

func (d *drift) brief(editable []string) prompt.Brief {
	var text strings.Builder
	if len(d.Lines) > 0 {
		fmt.Fprintf(&text, "The contract %s changed. Update the files below to match it.\n", d.group.consumes)
		text.WriteString(d.goals(false) + "\nWhat changed (- before, + after):\n" + d.changes())
	} else {
		fmt.Fprintf(&text, "The files below fail their check against the contract %s. Update them to match it.\n%s", d.group.consumes, d.goals(false))
	}
	if section := d.contract.Section(d.group.nodes[0].ContractPath, sectionRoom); section != "" {
		text.WriteString("\nThe contract now:\n" + fence.Code("", section))
	}
	brief := prompt.Brief{Task: text.String(), Room: codeRoom, Places: d.places}
	if len(d.Lines) > 0 {
		brief.Lead = fmt.Sprintf("The contract has changed: `%.400s`.\n", strings.Join(d.Lines, "; "))
	}
	terms, changed := d.names()
	for _, path := range editable {
		brief.Files = append(brief.Files, prompt.File{Path: path, Terms: terms, Needs: changed})
	}
	return brief
}

// names returns what to look for in the code, and which of those names have changed. The
// diff's other words come last: for a new enum value they are the only clue.
func (d *drift) names() (terms, changed []string) {
	const most = 32
	lines := strings.Join(d.Lines[:min(len(d.Lines), most)], " ")
	changed = slices.DeleteFunc(slices.Clone(d.Terms), func(term string) bool { return !strings.Contains(lines, term) })
	terms = slices.Clone(d.Terms)
	for _, word := range prompt.Names(lines) {
		if len(terms) < most && !slices.Contains(terms, word) {
			terms = append(terms, word)
		}
	}
	return terms, changed
}

// detail is what a person is shown.
func (d *drift) detail() string {
	if len(d.Lines) == 0 {
		return fence.Code("", d.failure) + "\n" + d.goals(true)
	}
	return d.changes() + "\n" + d.goals(true)
}

func (d *drift) goals(markdown bool) (text string) {
	for _, n := range d.group.nodes {
		if n.Goal != "" && markdown {
			text += fmt.Sprintf("**%s** · %s\n\n", cmp.Or(n.Project, "Goal"), n.Goal)
		} else if n.Goal != "" {
			text += fmt.Sprintf("Goal of %s: %s\n", cmp.Or(n.Project, n.ID), n.Goal)
		}
	}
	return text
}

func (d *drift) changes() string {
	shown, size := 0, 0
	for ; shown < len(d.Lines) && size < changeRoom; shown++ {
		size += len(d.Lines[shown]) + 1
	}
	text := strings.Join(d.Lines[:shown], "\n")
	if shown < len(d.Lines) {
		text += fmt.Sprintf("\n… and %d more lines", len(d.Lines)-shown)
	}
	return fence.Code("diff", text)
}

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
