package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/job/improve/edit"
)

var labels = []string{"good", "wrong"}

type suggestion struct {
	name, label, pass, reason, edit string
	target                          edit.Function
	forGroup                        bool
}

func readSuggestions(folder, project string) (all []suggestion, err error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(files) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no .txt file", folder))
	}
	for _, file := range files {
		s, bad := readSuggestion(file, project)
		if i := slices.IndexFunc(all, func(other suggestion) bool { return other.target == s.target }); bad == nil && i >= 0 {
			bad = fmt.Errorf("%s is for %s too, and a run takes one; put it in another folder", all[i].name, s.target)
		}
		if bad != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", file, bad))
		}
		all = append(all, s)
	}
	return all, err
}

func readSuggestion(file, project string) (s suggestion, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return s, err
	}
	message, err := mail.ReadMessage(strings.NewReader(string(text)))
	if err != nil {
		return s, err
	}
	field := message.Header.Get
	body, err := io.ReadAll(message.Body)
	s = suggestion{
		name: strings.TrimSuffix(filepath.Base(file), ".txt"), label: field("label"), pass: field("pass"), reason: field("reason"),
		edit: string(body), forGroup: field("group") == "yes",
	}
	switch passes := config.Default().Improve.Passes; {
	case err != nil:
	case !slices.Contains(labels, s.label) || !slices.Contains(passes, s.pass) || s.reason == "":
		err = fmt.Errorf("it needs a label of %q, a pass of %q, and a reason", labels, passes)
	default:
		line, _ := strconv.Atoi(field("line")) // no function has line 0
		s.target, err = findTarget(project, field("file"), field("function"), line)
	}
	return s, err
}

// findTarget returns the function or passage that has a name or holds a line, among those that a run asks about.
func findTarget(project, file, name string, line int) (edit.Function, error) {
	src, err := os.ReadFile(filepath.Join(project, file))
	if err != nil {
		return edit.Function{}, err
	}
	functions, err := edit.Outline(file, src)
	units, _ := edit.Units(functions)
	var names []string
	for _, f := range units {
		if f.Name == name || f.Line <= line && line <= f.LastLine {
			return edit.Function{File: file, Name: f.Name}, nil
		}
		names = append(names, f.Name)
	}
	return edit.Function{}, cmp.Or(err, fmt.Errorf("its function or line must be in one of %q", names))
}

func (s suggestion) reply() string { return s.pass + ": " + s.reason + "\n" + s.edit }

// answers reports whether a question is the one that the suggestion is for. It must follow mechanic's wording.
func (s suggestion) answers(prompt string) bool {
	name, file := regexp.QuoteMeta(s.target.Name), regexp.QuoteMeta(s.target.File)
	if s.forGroup {
		return regexp.MustCompile(`(?m)^- ` + name + ` in ` + file + `, line \d+$`).MatchString(prompt)
	}
	return regexp.MustCompile(`(?m)^Improve the \w+ ` + name + `, which begins:\n.*\n\n` + file + `($|[, ])`).MatchString(prompt)
}
