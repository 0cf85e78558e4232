package stack

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
)

// fewGlobs is as many as a person will read.
const fewGlobs = 8

// special are the characters that mean something in a glob.
const special = `{}[]*?\`

// cover returns a few patterns for some files. They may take in other files with the same ending,
// but none to avoid, and none that a reserved pattern could match, whether it is there yet or not.
func (p *Project) cover(files []string, ending func(string) string, avoid func(string) bool, reserved ...string) (patterns []string) {
	isSafe := func(dir, suffix string, deep bool) bool {
		return !slices.ContainsFunc(reserved, func(pattern string) bool { return mayReach(pattern, dir, suffix, deep) }) &&
			!slices.ContainsFunc(p.under(dir), func(name string) bool {
				return strings.HasSuffix(name, suffix) && (deep || path.Dir(name) == dir) && avoid(name)
			})
	}
	var wider config.Paths
	// Each pass makes one glob of all that lies below a depth, where that is safe.
	for depth := deepest(files); depth >= 0; depth-- {
		groups := map[[2]string][]string{}
		for _, name := range files {
			parts := strings.Split(path.Dir(name), "/")
			key := [2]string{path.Join(".", path.Join(parts[:min(depth, len(parts))]...)), ending(name)}
			groups[key] = append(groups[key], name)
		}
		for key, group := range groups {
			dir, suffix := commonFolder(group), key[1]
			if slices.ContainsFunc(group, func(name string) bool { return path.Dir(name) != dir }) && !strings.ContainsAny(dir, special) && isSafe(dir, suffix, true) {
				wider = append(wider, path.Join(dir, "**/*"+suffix))
			}
		}
		wider = outermost(wider)
		rest := filter(files, func(name string) bool { return !wider.Match(name) })
		patterns = slices.Concat(wider, byFolder(rest, ending, isSafe))
		if len(patterns) <= fewGlobs {
			break
		}
	}
	return sortedSet(patterns)
}

// mayReach reports whether a pattern could match a file with a suffix in a folder or, if deep, below it.
func mayReach(pattern, dir, suffix string, deep bool) bool {
	if path.Ext(pattern) == "" { // a folder
		return deep && within(dir, pattern)
	}
	base, _ := doublestar.SplitPattern(pattern)
	return (path.Ext(pattern) == suffix || strings.ContainsAny(path.Ext(pattern), "*{}")) &&
		(base == dir || deep && within(dir, base) || strings.Contains(pattern, "**") && within(base, dir))
}

func deepest(files []string) (depth int) {
	for _, name := range files {
		depth = max(depth, strings.Count(name, "/"))
	}
	return depth
}

// byFolder has a pattern for the files of each folder and ending: a glob if that is safe, and otherwise their names.
func byFolder(files []string, ending func(string) string, isSafe func(dir, suffix string, deep bool) bool) (patterns []string) {
	stems := map[[2]string][]string{}
	for _, name := range files {
		key := [2]string{path.Dir(name), ending(name)}
		stems[key] = append(stems[key], strings.TrimSuffix(path.Base(name), key[1]))
	}
	for key, names := range stems {
		dir, suffix := key[0], key[1]
		// A longer ending is a generator's, whose next file will have it too.
		if (len(names) > 1 || suffix != path.Ext(suffix)) && isSafe(dir, suffix, false) {
			names = []string{"*"}
		} else if len(names) > 1 && !strings.ContainsAny(strings.Join(names, ""), special+",") {
			names = []string{"{" + strings.Join(names, ",") + "}"}
		}
		for _, name := range names {
			patterns = append(patterns, path.Join(dir, name+suffix))
		}
	}
	return patterns
}

// outermost joins lists of patterns, and drops those that another covers.
func outermost(lists ...[]string) []string {
	all := sortedSet(slices.Concat(lists...))
	return filter(all, func(pattern string) bool {
		return !slices.ContainsFunc(all, func(other string) bool {
			// A glob such as a/*/b matches the text a/**/b, and covers less.
			wider := !strings.Contains(pattern, "**") || strings.Contains(other, "**") || !strings.Contains(other, "*")
			return other != pattern && wider && config.Paths{other}.Match(pattern)
		})
	})
}

// commonFolder is the deepest folder that holds each of some files.
func commonFolder(files []string) string {
	dir := path.Dir(files[0])
	for _, name := range files {
		dir = pathname.CommonFolder(dir, name)
	}
	return dir
}
