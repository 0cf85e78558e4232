package suite

import (
	"path"
	"slices"

	"mechanic/internal/lang"
)

func isPython(l *lang.Language) bool { return l == lang.Of("a.py") }

// pythonEnvironment puts src first, since an editable install leads to the checkout and not to the copy. It writes no
// bytecode, which Python would trust over a file of the same size that was saved in the same second.
func pythonEnvironment(x *run) []string {
	folders := `$reporters:$PWD`
	if x.Request.Dir.Exists(path.Join(x.Suite.Dir, "src")) && !x.own[path.Join(x.Suite.Dir, "src/__init__.py")] {
		folders += `:$PWD/src`
	}
	return slices.Concat(x.Env, []string{"PYTHONDONTWRITEBYTECODE=1", `PYTHONPATH="` + folders + `${PYTHONPATH:+:$PYTHONPATH}"`})
}

func pytestArguments(x *run) ([]string, bool) {
	flags := []string{"-p", "mechanic_pytest", "-o", `cache_dir="$reporters/cache"`, "--maxfail=0", "--continue-on-collection-errors", "-q", "--tb=short", "--color=no"}
	return slices.Concat(x.Flags, flags, x.Paths), x.choose(isPython)
}

// unittestArguments runs the reporter in place of the unittest module, whose arguments it takes.
func unittestArguments(x *run) ([]string, bool) {
	x.Program = slices.Clone(x.Program)
	x.Program[slices.Index(x.Program, "unittest")] = "mechanic_unittest"
	return slices.Concat(x.Flags, x.Paths), x.choose(isPython)
}
