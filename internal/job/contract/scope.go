package contract

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// scope is what one step may edit: what its group owns and, if a person agrees, whatever else the change breaks.
type scope struct {
	owned
	// more are the tests, and the files that it does not own, which a tool has pointed to.
	more      []string
	generates config.Paths
}

// widen adds files that a tool has pointed to.
func (j *Job) widen(s scope, paths []string) scope {
	s.more = slices.Clone(s.more)
	for _, path := range paths {
		if !s.mayEdit(path) && j.mayJoin(path) {
			s.more = append(s.more, path)
		}
	}
	return s
}

// mayJoin reports whether a file is one that people write, and that a diff may change with a person's approval.
func (j *Job) mayJoin(path string) bool {
	if j.guard.IsContract(path) || guard.IsCheckSetting(path) || isMigration(path) || j.guard.Forbids(path, []string{path}) != nil {
		return false
	}
	content, _ := tree.Dir(j.cfg.Root).Read(path)
	return content != nil && !lang.IsGenerated(path, content)
}

func (s scope) mayEdit(path string) bool {
	return slices.Contains(s.Editable, path) || slices.Contains(s.more, path)
}

// isOutside reports whether owning a file would let a diff change it unattended. That is never so for a test.
func (o owned) isOutside(path string) bool {
	return !slices.Contains(o.Editable, path) && !o.Create(path) && !guard.IsTest(path)
}

func (o owned) unowned(files []diff.File) (paths []string) {
	for _, f := range files {
		if o.isOutside(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// files are those that the rules go through, and that the model is shown.
func (s scope) files() []string { return slices.Concat(s.Editable, s.more) }

// rules also let the model change an owned test that nothing has pointed to.
func (s scope) rules() guard.Rules {
	rules := s.Rules
	rules.Editable, rules.About = s.files(), slices.Concat(s.About, s.more, s.tests)
	for _, path := range s.tests {
		if !slices.Contains(s.more, path) {
			rules.Editable = append(rules.Editable, path)
		}
	}
	return rules
}

// needsPerson says why a diff is never kept unattended, or returns "".
func (s scope) needsPerson(files []diff.File) string {
	if unowned := s.unowned(files); unowned != nil {
		return "it changes " + strings.Join(unowned, ", ") + `, outside "owns", so a person decides`
	}
	var migration string
	for _, f := range files {
		if isMigration(f.Path) && f.Before != nil {
			migration = "it changes the migration " + f.Path + ", which may have been run, so a person decides"
		}
	}
	return cmp.Or(migration, guard.ChangesAJudge(slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool { return slices.Contains(s.About, f.Path) })))
}
