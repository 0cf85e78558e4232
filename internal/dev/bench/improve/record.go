package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/task"
)

// record is what a run left behind.
type record struct {
	run       printedTask
	children  []printedTask
	verdicts  []verdict
	questions string
}

// printedTask is a task as --json prints it.
type printedTask struct {
	Parent          int64
	State           task.State
	Reason, Message string
	Files           []string
	Steps           []task.Step
	Log             []task.Attempt
}

// verdict is what the gates made of a suggestion.
type verdict struct {
	File, Function, Reason string
	With                   []edit.Function
	Checks                 []task.Check
}

func readRecord(printed string) (rec record, err error) {
	var all struct{ Tasks []printedTask }
	if err := json.Unmarshal([]byte(printed), &all); err != nil {
		return rec, fmt.Errorf("read what mechanic printed: %w", err)
	}
	for _, t := range all.Tasks {
		if t.Parent == 0 {
			rec.run = t
		} else {
			rec.children = append(rec.children, t)
		}
	}
	if rec.run.State == "" || rec.run.State == task.Failed {
		return rec, errors.New("the run failed: " + rec.run.Reason)
	}
	var gated struct{ Verdicts []verdict }
	if i := slices.IndexFunc(rec.run.Steps, func(s task.Step) bool { return s.Name == "gates" }); i >= 0 {
		err = json.Unmarshal(rec.run.Steps[i].Data, &gated)
	}
	rec.verdicts = gated.Verdicts
	return rec, err
}

// place is where a suggestion ends.
type place string

const (
	onBranch    place = "branch"
	waiting     place = "waiting"     // the gates could judge it, and a person decides
	quarantined place = "quarantined" // a gate could not judge it, so a person has less to go by
	rejected    place = "rejected"
	neverAsked  place = "never asked"
	elsewhere   place = "other" // such as stale, or left for the next run
)

var places = []place{onBranch, waiting, quarantined, rejected, neverAsked, elsewhere}

// fate says where a suggestion ended and why, with the evidence on further lines.
func (rec record) fate(s suggestion) (place, string) {
	if !s.answers(rec.questions) {
		return neverAsked, "a run asks about only the first of several functions with one text, and only about the groups that it finds"
	}
	i := slices.IndexFunc(rec.verdicts, func(v verdict) bool {
		asked := append([]edit.Function{{File: v.File, Name: v.Function}}, v.With...)
		return s.forGroup == (len(v.With) > 0) && slices.Contains(asked, s.target) && strings.HasPrefix(s.reason, strings.TrimSuffix(v.Reason, "…"))
	})
	if i < 0 {
		return elsewhere, "it was not gated: it changes nothing, or another suggestion answered its question"
	}
	v := rec.verdicts[i]
	if failed := task.FirstWith(v.Checks, task.Fail); failed != nil {
		return rejected, failed.Name + ": " + failed.Summary + "\n" + failed.Output
	}
	i = slices.IndexFunc(rec.children, func(t printedTask) bool {
		return strings.HasPrefix(t.Message, v.Function+": "+v.Reason) && slices.Contains(t.Files, v.File)
	})
	if i < 0 {
		return elsewhere, "it passed the gates, and was left for the next run"
	}
	child := rec.children[i]
	why := child.Reason
	if len(child.Log) > 0 {
		why += "\n" + child.Log[len(child.Log)-1].Evidence()
	}
	switch child.State {
	case task.Applied:
		return onBranch, ""
	case task.Waiting:
		return waiting, why
	case task.Quarantined:
		return quarantined, why
	default:
		return elsewhere, string(child.State) + ": " + why
	}
}
