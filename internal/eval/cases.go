package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The kinds of case, each in a file of its name.
const (
	contractKind = "contract"
	runtimeKind  = "runtime"
	syntaxKind   = "syntax"
)

var kinds = []string{contractKind, runtimeKind, syntaxKind}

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
	Crash                    string
	Committed                bool

	kind    string
	heldOut bool
	project project
}

func loadCases(dir string) (all []testCase, err error) {
	var projects map[string]project
	if err := readYAML(filepath.Join(dir, "projects.yaml"), &projects); err != nil {
		return nil, err
	}
	for _, kind := range kinds {
		var cases []testCase
		if err := readYAML(filepath.Join(dir, kind+".yaml"), &cases); err != nil {
			return nil, err
		}
		for i, c := range cases {
			c.kind, c.heldOut, c.project = kind, i%3 == 2, projects[c.Project]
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
