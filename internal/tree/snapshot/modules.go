package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

const modulesName = "node_modules"

// ModuleCaches are the folders in node_modules that tools expect to write to.
var ModuleCaches = []string{".astro", ".cache", ".mf", ".tmp", ".vite", ".vite-temp", ".vitest", ".vue-global-types"}

// addHoisted adds the nearest node_modules above the checkout, where Node would look next.
func (p *planner) addHoisted(above *folder) {
	for dir := range pathname.FoldersAbove(p.checkout) {
		if tree.Dir(dir).Exists(modulesName) {
			p.addModules(above, filepath.Join(dir, modulesName))
			return
		}
	}
}

// addModules gives a folder a node_modules of its own, with a link to each of the user's packages. One
// link to the whole would leave tools nowhere to write, and workspace links leading to the user's code.
func (p *planner) addModules(into *folder, source string) {
	real, err := filepath.EvalSymlinks(source)
	if err != nil || filepath.Base(real) != modulesName { // a link must not open any other folder to the sandbox
		return
	}
	mirrored := p.checkout
	if real != source || !pathname.IsAtOrUnder(real, p.checkout) {
		mirrored = real
	}
	modules := newFolder(real)
	linked := p.linkPackages(modules, real, mirrored)
	into.entries[modulesName] = entry{folder: modules}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.contents.Linked = append(p.contents.Linked, linked...)
	p.contents.Modules = append(p.contents.Modules, filepath.Join(filepath.Dir(p.top), pathname.Rel(filepath.Dir(p.checkout), into.source), modulesName))
}

// linkPackages fills node_modules, or a scope or .bin in it, and returns the node_modules folders that it linked into.
func (p *planner) linkPackages(into *folder, modules, mirrored string) (linked []string) {
	installed, _ := os.ReadDir(into.source) // what cannot be read cannot be used in the checkout either
	isTop, usesModules := into.source == modules, false
	for _, item := range installed {
		name := item.Name()
		source := into.source + "/" + name
		switch {
		case isTop && slices.Contains(ModuleCaches, name):
		case item.Type() == fs.ModeSymlink:
			target, err := os.Readlink(source)
			if err != nil {
				continue
			}
			target = p.retarget(into.source, target, mirrored)
			into.entries[name] = entry{link: target}
			if store, _, ok := strings.Cut(target, "/"+modulesName+"/"); ok && filepath.IsAbs(target) && !pathname.IsAtOrUnder(target, p.top) {
				linked = append(linked, filepath.Join(store, modulesName))
			}
		case isTop && item.IsDir() && (name == ".bin" || name[0] == '@'):
			linked = append(linked, p.linkPackages(into.subfolder(name), modules, mirrored)...)
		case item.Type().IsRegular(): // pnpm's launchers find a package from where they are themselves
			into.entries[name] = entry{}
		default:
			into.entries[name], usesModules = entry{link: source}, true
		}
	}
	if usesModules {
		linked = append(linked, modules)
	}
	return linked
}
