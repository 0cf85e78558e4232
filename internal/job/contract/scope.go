package contract

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/prompt"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// scope is what one step may edit: what its group owns and, if a person agrees, whatever else the change breaks.
type scope struct {
	owned
	// more are the tests, and the files that it does not own, which a tool has pointed to.
	more      []string
	generates config.Paths
}

// Own adds to a node's owns, in the config's file, the files that a waiting diff changes outside it.
func (j *Job) Own(t task.Task, option task.Option) error {
	g := j.group(t.Key)
	if g == nil {
		return errors.New("only one node's step can add to its owns")
	}
	owned, err := j.owned(g)
	if err != nil {
		return err
	}
	var paths []string
	for _, c := range option.Changes {
		if !owned.owns(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	file, before, after, err := j.cfg.WithOwns(g.nodes[0].ID, paths)
	if err != nil || paths == nil {
		return err
	}
	file = pathname.Real(file)
	return tree.Dir(filepath.Dir(file)).Swap(diff.File{Path: filepath.Base(file), Before: before, After: after})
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
	return content != nil && !prompt.IsGenerated(path, content)
}

func (s scope) mayEdit(path string) bool { return slices.Contains(s.files(), path) }

// owns reports whether a file is the group's own, or a test, which waits for a person whoever owns it.
func (o owned) owns(path string) bool {
	return slices.Contains(o.Editable, path) || o.Create(path) || guard.IsTest(path)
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
	var unowned []string
	var migration string
	for _, f := range files {
		if !s.owns(f.Path) {
			unowned = append(unowned, f.Path)
		} else if isMigration(f.Path) && f.Before != nil {
			migration = "it changes the migration " + f.Path + ", which may have been run, so a person decides"
		}
	}
	if unowned != nil {
		return "it changes " + strings.Join(unowned, ", ") + ", " + task.Unowned + ", so a person decides"
	}
	return cmp.Or(migration, guard.ChangesAJudge(slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool { return slices.Contains(s.About, f.Path) })))
}

var migration = lazy.Regexp(`(^|/)(migrations?|migrate|alembic/versions)/(.*/)?[vV]?[\da-f]*\d[^/]*(/migration\.sql)?$`)

// isMigration reports whether a file is a numbered step of a database's history. Such a file is followed by a new one, not edited.
func isMigration(path string) bool { return migration().MatchString(path) }
