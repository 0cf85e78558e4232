package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
)

// plan is the commands for one commit.
type plan struct {
	Setup toolchain.Command `json:"setup"`
	// SetupKey changes when Setup does, or a file that pins what it installs.
	SetupKey      string                         `json:"setupKey"`
	Gates         map[string][]toolchain.Command `json:"gates"`
	OpaqueScripts bool                           `json:"opaqueScripts,omitempty"`
	HasTests      bool                           `json:"hasTests,omitempty"`
	Submodules    []string                       `json:"submodules,omitempty"` // those that stay empty
}

// detect reads a commit, so that it needs no tree and no edit can sway it.
func (g *Gates) detect(ctx context.Context, base string) (plan, error) {
	blobs, err := g.Tree.Blobs(ctx, base)
	contents := map[string][]byte{} // each read starts a process
	p := planFor(g.cfg.Gates, blobs, func(name string) []byte {
		if contents[name] == nil && blobs[name] != "" {
			content, readErr := g.Tree.Read(ctx, base, name)
			contents[name], err = content, cmp.Or(err, readErr)
		}
		return contents[name]
	})
	return p, err
}

// planFor takes the commands in the config, and detects the rest. blobs has the hash of each file.
func planFor(set config.Gates, blobs map[string]string, read func(name string) []byte) plan {
	project := toolchain.Project{Files: slices.Sorted(maps.Keys(blobs)), Has: func(name string) bool { return blobs[name] != "" }, Read: read}
	found := project.Plan()
	p := plan{Setup: found.Install, Gates: found.Checks, OpaqueScripts: found.OpaqueScripts}
	p.HasTests = slices.ContainsFunc(project.Files, func(name string) bool { return toolchain.MayBeTest(name) && !strings.HasPrefix(name, "../") })
	if set.Setup != "" {
		p.Setup = toolchain.Command{Dir: ".", Line: set.Setup}
	}
	for _, name := range toolchain.Checks {
		if line := set.Command(name); line != "" {
			p.Gates[name] = []toolchain.Command{project.Configured(line)}
		}
		p.Gates[name] = append(p.Gates[name], project.Builtin(name)...)
	}
	sum := sha256.New()
	fmt.Fprintln(sum, p.Setup)
	for _, name := range project.Files {
		if found.Pins(name) {
			fmt.Fprintln(sum, name, blobs[name])
		}
	}
	p.SetupKey = fmt.Sprintf("%x", sum.Sum(nil))
	return p
}
