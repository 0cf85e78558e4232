package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The kinds of case.
const (
	contractKind = "contract"
	runtimeKind  = "runtime"
	syntaxKind   = "syntax"
)

var kinds = []string{contractKind, runtimeKind, syntaxKind}

// The sets of cases.
const (
	heldOut      = "held-out"
	tuning       = "tuning"
	exampleSteps = "example"
	rulesTuning  = "rules-tuning"
	rulesHeldOut = "rules-held-out"
)

var sets = []string{heldOut, tuning, exampleSteps, rulesHeldOut, rulesTuning}

// caseFiles says what each file holds. One with no set is for tuning, apart from every third case.
var caseFiles = []struct{ name, kind, set string }{
	{contractKind, contractKind, ""},
	{runtimeKind, runtimeKind, ""},
	{syntaxKind, syntaxKind, ""},
	{exampleSteps, contractKind, exampleSteps},
	{rulesTuning, contractKind, rulesTuning},
	{rulesHeldOut, contractKind, rulesHeldOut},
}

// project and testCase are explained in testdata/eval/README.md.
type project struct {
	From, Load, Verify string
	Observe            []string
}

type testCase struct {
	Name, Project, File      string
	Break, Fix               recipe
	Verify, Hidden           string
	Goal, Consumes, Contract string
	ContractPath             []string `yaml:"contractPath"`
	Crash                    string
	Committed                bool

	kind, set string
	project   project
	exercise  *exercise // in place of a project, for a task of HumanEvalFix
}

func loadCases(dir string) (all []testCase, err error) {
	var projects map[string]project
	if err := readYAML(filepath.Join(dir, "projects.yaml"), &projects); err != nil {
		return nil, err
	}
	for _, file := range caseFiles {
		var cases []testCase
		if err := readYAML(filepath.Join(dir, file.name+".yaml"), &cases); err != nil {
			return nil, err
		}
		for i, c := range cases {
			c.kind, c.set, c.project = file.kind, cmp.Or(file.set, tuning), projects[c.Project]
			if file.set == "" && i%3 == 2 {
				c.set = heldOut
			}
			if c.project.From == "" {
				return nil, fmt.Errorf("%s: projects.yaml has no %q", c.Name, c.Project)
			}
			if c.Contract != "" {
				c.Consumes = "contract.json"
			}
			all = append(all, c)
		}
	}
	return all, nil
}

func readYAML[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// recipe is changes to a text, in the order of their lines.
type recipe []struct {
	Line, Drop    int
	From, To, Add string
}

func (r recipe) apply(text string) (string, error) {
	for _, step := range slices.Backward(r) {
		lines := slices.Collect(strings.Lines(text))
		at := max(step.Line-1, 0)
		if step.Line == 0 {
			lines = []string{text}
		}
		switch {
		case at+max(step.Drop, 1) > len(lines):
			return "", fmt.Errorf("there is no line %d", step.Line)
		case step.Drop > 0:
			lines = slices.Delete(lines, at, at+step.Drop)
		case step.Add != "":
			lines[at] += step.Add + "\n"
		case strings.Contains(lines[at], step.From):
			lines[at] = strings.Replace(lines[at], step.From, step.To, 1)
		default:
			return "", fmt.Errorf("%q is not where the recipe says", step.From)
		}
		text = strings.Join(lines, "")
	}
	return text, nil
}
