package equiv

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/ops/tools"
)

// page is what the harness needs to run a file in a browser. harness/job.mjs explains each field.
type page struct {
	Tools   string `json:"tools"`
	File    string `json:"file"`
	Globals set    `json:"globals"`
	Added   set    `json:"added"`
}

// script is a classic script, whose top-level names every other script on its page can use.
type script struct {
	Code     string `json:"code"`
	Declares set    `json:"declares"`
	// Edited is set if the change touches it. Calls to it are then the file's own, and not a collaborator's.
	Edited   bool `json:"edited"`
	uses     set
	compiled *outline.Tokens
}

var (
	browserGlobals = strings.Fields(`window self document customElements HTMLElement Element Node DOMParser localStorage sessionStorage navigator
		location history alert confirm getComputedStyle matchMedia requestAnimationFrame IntersectionObserver ResizeObserver MutationObserver NodeList XMLHttpRequest`)
	// reserved are the words that no page defines: the language's, and a module loader's.
	reserved = strings.Fields(`break case catch class const continue debugger default delete do else enum export extends false finally for function if
		import in instanceof new null return super switch this throw true try typeof var void while with
		undefined arguments eval require module exports define __filename __dirname`)
	elementMembers = strings.Fields(`querySelector querySelectorAll closest classList dataset getAttribute setAttribute innerHTML parentNode parentElement`)
)

// choosePage gives the job a page if the file is one for a browser. Without the tools it returns
// tools.ErrMissing, and says whether the function is worth trying in plain Node.
func (j *job) choosePage(c Case, before, after *subject) (plain bool, err error) {
	old, changed := globalsOf(before.compiled), globalsOf(after.compiled)
	all := maps.Clone(old)
	maps.Copy(all, changed)
	if isClassic(before.compiled) {
		j.Before.Declares, j.After.Declares = declaredBy(before.compiled), declaredBy(after.compiled)
		j.Before.Scripts = scriptsFor(c, old, func(f File) []byte { return f.Before })
		j.After.Scripts = scriptsFor(c, changed, func(f File) []byte { return f.After })
	}
	mentioned := func(name string) bool { return before.count(name)+after.count(name) > 0 }
	global := func(name string) bool { return all[name] }
	if !c.needsPage && j.React == "" && len(j.After.Scripts)+len(j.Before.Scripts) == 0 && !slices.ContainsFunc(browserGlobals, global) && !slices.ContainsFunc(elementMembers, mentioned) {
		return true, nil
	}
	dir, err := tools.Dir()
	if err != nil {
		return j.React == "" && !slices.ContainsFunc(browserGlobals, func(name string) bool { return global(name) && mentioned(name) }), err
	}
	for _, s := range slices.Concat(j.Before.Scripts, j.After.Scripts) {
		maps.Copy(old, s.uses)
		j.readFile(s.compiled, set{})
	}
	if c.needsPage { // A page has only the globals that are listed, and an import may use any.
		for _, name := range browserGlobals {
			old[name] = true
		}
	}
	maps.DeleteFunc(changed, func(name string, _ bool) bool { return old[name] })
	j.Page = &page{Tools: dir, File: c.Path, Globals: old, Added: changed}
	return false, nil
}

// missesBrowser reports whether an error is for a global that a browser has.
func missesBrowser(reason string) bool {
	return slices.ContainsFunc(browserGlobals, func(name string) bool { return strings.HasSuffix(" "+reason, " "+name+" is not defined") })
}

// globalsOf returns the names that compiled code uses and does not declare. Only those does esbuild replace when asked to.
func globalsOf(t *outline.Tokens) set {
	const holder = "mechanic$global"
	define := map[string]string{}
	for i := range t.Len() {
		if t.IsWord(i) && !t.Is(i-1, ".", "?.", "#") && !strings.HasPrefix(t.Text(i), "mechanic$") && !t.Is(i, reserved...) {
			define[t.Text(i)] = holder + "." + t.Text(i)
		}
	}
	marked, globals := outline.Split(api.Transform(string(t.Src), api.TransformOptions{Define: define}).Code, lex.TS), set{}
	for i := range marked.Len() {
		if marked.Is(i, holder) {
			globals[marked.Text(i+2)] = true
		}
		if marked.Is(i, holder) && marked.Is(i+2, "window", "self") && marked.Is(i+3, ".", "?.") && marked.IsWord(i+4) {
			globals[marked.Text(i+4)] = true
		}
	}
	return globals
}

func isClassic(t *outline.Tokens) bool {
	for i := range t.Len() {
		if t.Is(i, "require", "module", "exports") && !t.Is(i-1, ".") && t.Is(i+1, "(", ".") {
			return false
		}
	}
	return true
}

// declaredBy returns the names that compiled code declares at its top level.
func declaredBy(t *outline.Tokens) set {
	names, listing := set{}, false
	for i := 0; i < t.Len(); i = t.Next(i) {
		listing = t.Is(i, "const", "let", "var") || listing && !t.Is(i, ";")
		statement := t.At(i-1).First || t.Is(i-2, "async")
		if t.IsWord(i) && (t.Is(i-1, "function", "class") && statement || listing && t.Is(i-1, "const", "let", "var", ",")) {
			names[t.Text(i)] = true
		}
	}
	return names
}

// scriptsFor returns the scripts beside a file that declare the globals it uses, and those that they use in turn.
func scriptsFor(c Case, globals set, side func(File) []byte) []script {
	sources, wanted, found := scriptsBeside(c, side), maps.Clone(globals), []script{}
	for more := true; more; {
		more = false
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			declares := declaredBy(sources[name])
			if !slices.ContainsFunc(slices.Collect(maps.Keys(declares)), func(name string) bool { return wanted[name] }) {
				continue
			}
			t := sources[name]
			_, edited := c.Others[name]
			s := script{Code: outline.Insert(t.Src, countIterations(t)), Declares: declares, Edited: edited, uses: globalsOf(t), compiled: t}
			maps.Copy(wanted, s.uses)
			delete(sources, name)
			found, more = append(found, s), true
		}
	}
	return found
}

// scriptsBeside compiles the other classic scripts in the file's folder. One that cannot be read leaves its names to stand-ins.
func scriptsBeside(c Case, side func(File) []byte) map[string]*outline.Tokens {
	const largest = 200 << 10
	sources, dir := map[string][]byte{}, path.Dir(c.Path)
	// This runs outside the sandbox, so no link may lead it out of the project.
	if root, err := os.OpenRoot(c.Root); err == nil {
		defer root.Close()
		entries, _ := os.ReadDir(filepath.Join(c.Root, dir))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() < largest && path.Ext(entry.Name()) == ".js" {
				name := path.Join(dir, entry.Name())
				sources[name], _ = root.ReadFile(name)
			}
		}
	}
	for name, file := range c.Others {
		sources[name] = side(file)
	}
	delete(sources, c.Path)
	scripts := map[string]*outline.Tokens{}
	for name, source := range sources {
		if t, err := compile(name, string(source)); err == nil && isClassic(t) {
			scripts[name] = t
		}
	}
	return scripts
}
