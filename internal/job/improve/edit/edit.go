// Package edit reads a suggested edit as a whole: which functions it reaches, whether it changes
// anything that running those would miss, and how it combines with another edit of the same file.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"mechanic/internal/lang/outline"
	"mechanic/internal/text/diff"
)

// Function names a function in a file.
type Function struct {
	File string `json:"file"`
	Name string `json:"function"`
}

func (f Function) String() string { return f.Name + " in " + f.File }

// Touched is a function whose code an edit changes, or in which it gives a name another meaning.
type Touched struct {
	Function
	// Before and After are its tokens, without layout or comments.
	Before, After string
	// Apart lists the file's other changed, new and removed functions, less the helpers that this one uses.
	Apart []string
	// Adopts lists the modules, as imported, from which it uses a name that it did not use before.
	Adopts []string
	// Caution says what the edit does to it that running it cannot show, if anything.
	Caution string
}

// Reach lists the functions that an edit touches. It refuses an edit that could change behaviour in any other way.
// Outside those functions an edit may add code, change imports, wrap a component in memo, and remove a private function.
func Reach(files []diff.File) (touched []Touched, err error) {
	if slices.ContainsFunc(files, func(f diff.File) bool { return IsTemplate(f.Path) }) {
		return reachInTemplate(files)
	}
	var changes []change
	for _, f := range files {
		c, err := changeOf(f)
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	for _, c := range changes {
		own, err := c.touched(changes)
		if err == nil {
			err = c.keepsTheRest(len(own) == 0)
		}
		if err == nil && len(own) == 0 && len(changes) > 1 && !c.serves(changes) {
			err = fmt.Errorf("it adds nothing to %s that another file uses", c.path)
		}
		if err != nil {
			return nil, err
		}
		touched = append(touched, own...)
	}
	return touched, nil
}

// change is both versions of one file.
type change struct {
	path          string
	before, after *source
	// rebound are the top-level names that are new, gone, or imported from somewhere else.
	rebound []string
}

func changeOf(f diff.File) (c change, err error) {
	c.path = f.Path
	if c.before, err = read(f.Path, f.Before); err != nil {
		return c, err
	}
	after, memos := undoRenames(f)
	if c.after, err = read(f.Path, after); err != nil {
		return c, err
	}
	maps.Copy(c.after.memos, memos)
	for _, side := range []*source{c.before, c.after} {
		for _, name := range slices.Sorted(maps.Keys(side.names)) {
			if c.before.names[name] != c.after.names[name] {
				c.rebound = append(c.rebound, name)
			}
		}
	}
	return c, nil
}

func (c change) touched(edit []change) (all []Touched, err error) {
	added := c.after.onlyHere(c.before)
	for _, was := range c.before.units {
		now, kept := c.after.function(was.Name)
		if !kept {
			err = errors.Join(err, c.mayRemove(was.Name, was.Key))
			continue
		}
		t := Touched{Function: Function{c.path, was.Name}, Before: c.before.code(was.Span), After: c.after.code(now.Span)}
		t.Caution = cmp.Or(memoChange(c.before.memos, c.after.memos, was.Name), c.needsScript(now.Span, edit))
		if t.Caution == "" && t.Before != t.After {
			t.Caution = cmp.Or(c.keptAndChanged(was, now), c.keptFromOutside(was, now), c.staleRead(was, now), c.movedRead(was, now), c.dependsOnTime(was, now))
		}
		// A new function may take the place of one that has its name, in this file or in a base class.
		overridden := slices.ContainsFunc(added, func(f outline.Function) bool { return c.before.mentions(was.Span, f.Key) })
		if t.Before != t.After || t.Caution != "" || overridden || c.after.uses(now.Span, c.rebound...) {
			t.Adopts = c.adopted(was.Span, now.Span)
			all = append(all, t)
		}
	}
	for i := range all {
		all[i].Apart = c.apartFrom(all[i].Name, all)
	}
	return all, err
}

func (c change) adopted(was, now outline.Span) (modules []string) {
	for _, s := range c.after.imports {
		isNew := func(b binding) bool {
			return c.after.uses(now, b.local) && (!c.before.uses(was, b.local) || slices.Contains(c.rebound, b.local))
		}
		if slices.ContainsFunc(s.bindings, isNew) {
			modules = append(modules, s.module)
		}
	}
	return modules
}

// mayRemove allows a module to lose a function that only its own functions called. In a plain script, any other file may call it.
func (c change) mayRemove(name, key string) error {
	if name != key || !slices.Contains(c.rebound, name) || !c.before.isModule() || c.before.exports(name) {
		return fmt.Errorf("it removes or renames %s", name)
	}
	return nil
}

// apartFrom leaves out a helper that no touched function calls, which so shows as never reached.
func (c change) apartFrom(name string, touched []Touched) (apart []string) {
	helpersOf := func(name string) []string {
		return append(c.after.usedBy(name, c.after.onlyHere(c.before)), c.before.usedBy(name, c.before.onlyHere(c.after))...)
	}
	for _, t := range touched {
		apart = append(append(apart, t.Name), helpersOf(t.Name)...)
	}
	own := append(helpersOf(name), name)
	return slices.DeleteFunc(apart, func(other string) bool { return slices.Contains(own, other) })
}

// keepsTheRest checks the code outside the functions, where a change may matter only to code that is never run.
// With declaresOnly, none of the file's functions will be run, so it may gain no statement that acts.
func (c change) keepsTheRest(declaresOnly bool) error {
	removed := c.before.onlyHere(c.after)
	old, now := c.before.outside(c.before.units, removed), c.after.outside(c.after.sameAs(c.before.units), nil)
	for _, l := range now {
		switch kept := len(old) > 0 && old[0].text == l.text; {
		case kept && slices.ContainsFunc(l.names, func(name string) bool { return slices.Contains(c.rebound, name) }):
			return fmt.Errorf("it changes what a name means outside any function of %s, in `%.60s`", c.path, l.text)
		case kept:
			old = old[1:]
		case declaresOnly && l.acts:
			return fmt.Errorf("it adds a statement to %s, where it may only declare a helper", c.path)
		}
	}
	if len(old) > 0 {
		return fmt.Errorf("it changes code outside the functions of %s, where it may only add lines and change imports", c.path)
	}
	return nil
}

// serves reports whether another of the edit's files uses what this one gains.
func (c change) serves(all []change) bool {
	gained := slices.Concat(c.rebound, c.after.exportsBeyond(c.before))
	passesOn := c.after.reexports() > c.before.reexports() // as an index file does for a new one
	return slices.ContainsFunc(all, func(other change) bool {
		return other.path != c.path && (passesOn && len(other.before.Src) == 0 || other.after.uses(other.after.whole(), gained...) || slices.Contains(gained, "default") && len(other.rebound) > 0)
	})
}
