package contract

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// owned is what a group may edit.
type owned struct {
	guard.Rules
	patterns []string
	tests    []string // that it owns beside its code
	blocked  string   // why it may edit nothing, if so
	touched  bool     // some file that it owns is newer than its contract
}

func (j *Job) owned(g *group) (o owned, err error) {
	var paths, generated []string
	for _, n := range g.nodes {
		found, err := files.Glob(j.cfg.Root, n.Owns)
		if err != nil {
			return o, fmt.Errorf("the files that %s owns: %w", n.ID, err)
		}
		o.patterns, paths = append(o.patterns, n.Owns...), append(paths, found...)
		o.About = append(o.About, maintainedTests(found, n.Owns)...)
		if hasProducer(n) {
			generated = append(generated, n.Produces)
		} else if n.Produces != "" {
			o.About = append(o.About, n.Produces) // a contract that this node writes by editing it
		}
	}
	patterns := o.patterns
	o.Create = func(path string) bool {
		return slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, path) })
	}
	for _, pattern := range patterns {
		if _, err := os.Lstat(filepath.Join(j.cfg.Root, pattern)); err != nil && !files.IsGlob(pattern) {
			paths = append(paths, pattern) // to be created
		}
	}

	why := "no file matches " + strings.Join(patterns, ", ")
	seen := map[string]bool{}
	contract := j.newestFile(g)
	for _, path := range paths {
		if seen[path] || slices.Contains(generated, path) {
			continue
		}
		seen[path] = true
		info, _ := os.Stat(filepath.Join(j.cfg.Root, path))
		o.touched = o.touched || info != nil && contract != nil && info.ModTime().After(contract.ModTime())
		if err := j.guard.Forbids(path, o.About); err != nil {
			if why = err.Error(); guard.IsTest(path) && j.mayJoin(path) {
				o.tests = append(o.tests, path)
			}
		} else if info != nil && info.Size() > syntax.MaxSize {
			why = path + " is over the limit of 5 MB"
		} else {
			o.Editable = append(o.Editable, path)
		}
	}
	if len(o.Editable) == 0 && !slices.ContainsFunc(g.nodes, func(n config.Node) bool { return n.Generate != "" }) {
		o.blocked = fmt.Sprintf("%s has no file that it may edit: %s; make the change by hand, or correct its \"owns\"", g.name(), why)
	}
	return o, nil
}

// maintainedTests picks the tests and check settings that a node exists to maintain: all of them if
// it owns nothing else, and otherwise only the fixtures that it names exactly.
func maintainedTests(found, owns []string) []string {
	special := slices.DeleteFunc(slices.Clone(found), func(path string) bool { return !guard.IsTest(path) && !guard.IsCheckSetting(path) })
	if len(special) == len(found) {
		return special
	}
	return slices.DeleteFunc(special, func(path string) bool {
		data := slices.Contains([]string{".json", ".yaml", ".yml", ".csv", ".sql"}, filepath.Ext(path))
		return !data || guard.IsCheckSetting(path) || !slices.Contains(owns, path)
	})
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
		if owned.isOutside(c.Path) {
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
