package gate

import (
	_ "embed"
	"path/filepath"
	"slices"
	"strconv"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

//go:embed vitest.cjs
var vitestPreload string

// nodeNeeds are those of a command that runs in dir.
func nodeNeeds(at site, dir, home string) (n needs) {
	for ; pathname.IsAtOrUnder(dir, filepath.Dir(at.top)); dir = filepath.Dir(dir) {
		n.path = append(n.path, filepath.Join(dir, "node_modules", ".bin"))
	}
	if slices.ContainsFunc(at.modules, func(dir string) bool { return tree.Dir(dir).Exists("vitest") }) {
		const name = ".mechanic/vitest.cjs"
		n.home = map[string]string{name: vitestPreload}
		n.env = []string{"NODE_OPTIONS=--require " + strconv.Quote(filepath.Join(home, name))}
	}
	return n
}
