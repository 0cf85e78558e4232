package carry_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mechanic/internal/job/contract/carry"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/task"
)

func changesOf(t testing.TB, before, after string) []shape.Change {
	t.Helper()
	old, problem := shape.Parse("contract.json", []byte(before))
	now, other := shape.Parse("contract.json", []byte(after))
	if problem != nil || other != nil {
		t.Fatal(problem, other)
	}
	return shape.Compare(old, now, nil).Changes
}

// sides parts a text whose lines start with " ", "-" or "+" into its two versions.
func sides(diff []byte) (before, after string) {
	for line := range strings.Lines(string(diff)) {
		mark, text := line[0], strings.TrimPrefix(line, strings.TrimSuffix(line[:1], "\n"))
		if mark != '+' {
			before += text
		}
		if mark != '-' {
			after += text
		}
	}
	return before, after
}

// evidenceIn reads a compiler's errors, such as "a.go 3 7 x undefined". A + before one means that an edit brought it.
func evidenceIn(t *testing.T, errors string) (e carry.Evidence) {
	for line := range strings.Lines(errors) {
		at := task.Located{Message: strings.Join(strings.Fields(line)[3:], " "), Brought: line[0] == '+'}
		if _, err := fmt.Sscan(strings.TrimPrefix(line, "+"), &at.File, &at.Line, &at.Column); err != nil {
			t.Fatal(err)
		}
		e.Typed, e.Errors = true, append(e.Errors, at)
	}
	return e
}

// TestCases runs each file in testdata. Its first part is a contract's change, and each
// other is a file with the change that must be made. A part called "doubt", "rivals" or "errors" holds those.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, ending := range []string{"\n", "\r\n"} {
			t.Run(filepath.Base(path), func(t *testing.T) {
				archive, err := txtar.ParseFile(path)
				if err != nil {
					t.Fatal(err)
				}
				before, after := sides(archive.Files[0].Data)
				files, want, said := map[string][]byte{}, map[string]string{}, map[string]string{}
				for _, f := range archive.Files[1:] {
					if !strings.Contains(f.Name, ".") {
						said[f.Name] = strings.TrimSpace(string(f.Data))
					} else if ending == "\n" || filepath.Ext(f.Name) != ".go" { // gofmt has no other
						old, now := sides(f.Data)
						files[f.Name], want[f.Name] = []byte(strings.ReplaceAll(old, "\n", ending)), strings.ReplaceAll(now, "\n", ending)
					}
				}
				result := carry.Changes(changesOf(t, before, after), files, evidenceIn(t, said["errors"]))
				var rivals []string
				for i, option := range result.Options {
					for _, f := range option.Files {
						if i == 0 {
							files[f.Path] = f.After
						}
					}
					if i > 0 {
						rivals = append(rivals, option.Summary)
					}
				}
				for name, content := range files {
					if string(content) != want[name] {
						t.Errorf("%s is\n%s\nwant\n%s", name, content, want[name])
					}
				}
				if got := strings.Join(rivals, "\n"); len(files) > 0 && (result.Doubt != said["doubt"] || got != said["rivals"]) {
					t.Errorf("the doubt is %q, and the rivals are %q", result.Doubt, got)
				}
			})
		}
	}
}

// FuzzChanges holds the rules to never failing, whatever the code.
func FuzzChanges(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		for _, file := range txtar.Parse(content).Files[1:] {
			before, _ := sides(file.Data)
			f.Add(before)
		}
	}
	const before = `{"name": "string", "email": "string", "active": "boolean", "limit": 5, "kind": {"enum": ["paid", "placed"]}}`
	var changes [][]shape.Change
	for _, swap := range [][2]string{{`"email"`, `"mail_to"`}, {`"email": "string",`, ""}, {`"limit"`, `"age": "number", "limit"`}, {"boolean", "number"}, {"5", "6"}, {`"paid"`, `"paid", "lost"`}, {`"paid",`, ""}} {
		changes = append(changes, changesOf(f, before, strings.Replace(before, swap[0], swap[1], 1)))
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, name := range []string{"a.jsx", "a.ts", "a.json", "a.py", "a.go", "a.sql"} {
			for _, change := range changes {
				for _, option := range carry.Changes(change, map[string][]byte{name: []byte(code)}, carry.Evidence{}).Options {
					if string(option.Files[0].Before) != code || !option.Files[0].Changed() {
						t.Fatalf("%s: %s is no change to the code", name, option.Summary)
					}
				}
				places, _ := carry.Places(change[0], name, []byte(code), carry.Evidence{})
				for _, place := range places {
					if place.Block.Start > place.Item.Start || place.Block.End < place.Item.End || place.Block.End > len(code) {
						t.Fatalf("%s: %+v", name, place)
					}
				}
			}
		}
	})
}

func TestRemovingAFilesOnlyLineDoesNotDeleteTheFile(t *testing.T) {
	changes := changesOf(t, `{"first_name": "string", "email": "string"}`, `{"email": "string"}`)
	result := carry.Changes(changes, map[string][]byte{"defaults.py": []byte("User.first_name = 'Ada'\n")}, carry.Evidence{})
	if len(result.Options) == 0 {
		t.Fatal("no edit is offered")
	}
	if f := result.Options[0].Files[0]; f.After == nil || len(f.After) > 0 {
		t.Errorf("the file becomes %#v, and should be empty", f.After)
	}
}
