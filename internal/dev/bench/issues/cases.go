package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine/guard"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// fixCase is a real fix, and the issue that asks for it.
type fixCase struct {
	Repo, Fix, Title, Test string
	Labels                 []string

	name, body string
}

// readCases reads the named cases in a folder, or all of them if none is named.
func readCases(folder string, names []string) (cases []fixCase, err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if _, err := os.Stat(filepath.Join(folder, entry.Name(), "case.json")); err == nil {
				names = append(names, entry.Name())
			}
		}
	}
	for _, name := range names {
		c, err := readCase(filepath.Join(folder, name))
		if err != nil {
			return nil, fmt.Errorf("read the case %s: %w", name, err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("no folder in %s has a case.json", folder)
	}
	return cases, nil
}

func readCase(dir string) (c fixCase, err error) {
	settings, err := os.ReadFile(filepath.Join(dir, "case.json"))
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(settings, &c); err != nil {
		return c, err
	}
	if slices.Contains([]string{c.Repo, c.Fix, c.Title, c.Test}, "") {
		return c, fmt.Errorf("%s needs repo, fix, title and test", filepath.Join(dir, "case.json"))
	}
	if !filepath.IsAbs(c.Repo) {
		c.Repo = filepath.Join(dir, c.Repo)
	}
	body, err := os.ReadFile(filepath.Join(dir, "issue.md"))
	c.name, c.body = filepath.Base(dir), string(body)
	return c, err
}

// change is what a commit did to its source files and to its tests. Its documents are left out.
type change struct{ source, tests []diff.File }

var document = lazy.Regexp(`(?i)\.(md|rst|adoc)$|^docs?/|^(change(s|log)|history|news|authors)(\.txt)?$`)

// changeBetween reads the difference between two commits.
func changeBetween(ctx context.Context, repo, from, to string) (c change, err error) {
	listing, err := git(ctx, repo, "diff-tree", "-r", "-z", "--name-status", from, to)
	if err != nil {
		return c, err
	}
	for entry := range slices.Chunk(strings.FieldsFunc(listing, func(c rune) bool { return c == 0 }), 2) {
		status, f := entry[0], diff.File{Path: entry[1]}
		if status != "A" {
			if f.Before, err = blob(ctx, repo, from, f.Path); err != nil {
				return c, err
			}
		}
		if status != "D" {
			if f.After, err = blob(ctx, repo, to, f.Path); err != nil {
				return c, err
			}
		}
		if guard.IsTest(f.Path) {
			c.tests = append(c.tests, f)
		} else if !document().MatchString(f.Path) {
			c.source = append(c.source, f)
		}
	}
	return c, nil
}

func blob(ctx context.Context, repo, commit, path string) ([]byte, error) {
	content, err := git(ctx, repo, "cat-file", "blob", commit+":"+path)
	return []byte(content), err
}

// git runs git in a repository, which may be bare.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), testenv.GitEnv...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w: %s", args[0], dir, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
