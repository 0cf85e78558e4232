package improve

import (
	"path"
	"slices"

	"mechanic/internal/job/improve/duplicate"
	"mechanic/internal/text/pathname"
)

// unit is what one question is about: a function, or several that repeat each other.
type unit struct {
	id    string
	sites []site
}

func (at site) unit() unit { return unit{at.id, []site{at}} }

func (u unit) isGroup() bool { return len(u.sites) > 1 }

func (u unit) paths() (paths []string) {
	for _, at := range u.sites {
		paths = append(paths, at.path)
	}
	return distinct(paths)
}

func distinct(all []string) (each []string) {
	for _, one := range all {
		if !slices.Contains(each, one) {
			each = append(each, one)
		}
	}
	return each
}

// groups finds the functions that repeat each other, if that is looked for.
func (j *Job) groups(found survey) (groups []unit) {
	if !slices.Contains(j.Config.Improve.Passes, "dry") {
		return nil
	}
	var functions []duplicate.Function
	found.sites = slices.DeleteFunc(slices.Clone(found.sites), site.isPassage)
	for _, at := range found.sites {
		functions = append(functions, duplicate.Function{Path: at.path, Code: at.In(at.content), Package: packageOf(at.path, found.paths)})
	}
	for _, members := range duplicate.Find(functions) {
		var group unit
		for _, i := range members {
			group.sites, group.id = append(group.sites, found.sites[i]), group.id+found.sites[i].id
		}
		group.id = j.idOf(group.id)
		groups = append(groups, group)
	}
	return groups
}

// packageOf returns the nearest folder with a package.json. A helper cannot be shared beyond it without a new dependency.
func packageOf(name string, sorted []string) string {
	for dir := range pathname.FoldersAbove(name) {
		if _, found := slices.BinarySearch(sorted, path.Join(dir, "package.json")); found {
			return dir
		}
	}
	return "."
}
