package gate

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"mechanic/internal/check/gate/gocache"
	"mechanic/internal/text/pathname"
)

const goCacheName = "go-build"

// goSettings decide what Go builds. The user's are kept, so that their build cache has the answers.
var (
	goSettings = []string{"GOFLAGS", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOFIPS140", "GO111MODULE", "CGO_ENABLED", "CC", "CXX"}
	// Go is not asked for cgoSettings, since it would start the C compiler to answer.
	cgoSettings = []string{"CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS"}
)

// findGo asks Go in the project, where go.mod or a version manager may choose another toolchain.
func (g *Gates) findGo() (n needs) {
	ask := slices.Concat([]string{"go", "env", "-json", "GOROOT", "GOMODCACHE", "GOCACHE", "GOWORK"}, goSettings)
	answer := g.ask([]string{"GOPROXY=off"}, ask...)
	if answer == "" { // the project's toolchain is not downloaded, which the installed one will say
		answer = g.ask([]string{"GOTOOLCHAIN=local"}, ask...)
	}
	var set map[string]string
	if json.Unmarshal([]byte(answer), &set) != nil {
		return n
	}
	root, modules := pathname.Real(set["GOROOT"]), pathname.Real(set["GOMODCACHE"])
	n.path = []string{filepath.Join(root, "bin")}
	n.env = []string{"GOMODCACHE=" + modules}
	for _, name := range slices.Concat(goSettings, cgoSettings) {
		if value := cmp.Or(set[name], os.Getenv(name)); value != "" {
			n.env = append(n.env, name+"="+value)
		}
	}
	if set["GOWORK"] == "off" {
		n.env = append(n.env, "GOWORK=off")
	}
	n.readable = []string{root, modules}
	n.hidden = []string{filepath.Join(modules, "cache", "vcs")} // whole clones of private repositories
	if self, err := os.Executable(); err == nil && filepath.IsAbs(set["GOCACHE"]) {
		self, cache := pathname.Real(self), pathname.Real(set["GOCACHE"])
		n.env = append(n.env, gocache.Env(self, cache)...)
		n.readable = append(n.readable, self, cache)
	}
	// In a new home, Go would start its telemetry afresh on every run.
	settings := ".config"
	if runtime.GOOS == "darwin" {
		settings = "Library/Application Support"
	}
	n.home = map[string]string{settings + "/go/telemetry/mode": "off"}
	return n
}

// goNeeds shows Go's caches only to a tree with Go in it, since they hold other projects' code.
func (g *Gates) goNeeds(at site) needs {
	if !at.extensions[".go"] {
		return needs{}
	}
	_ = os.MkdirAll(at.goCache, 0o700) // Go says if it cannot have its cache
	own := needs{env: []string{"GOCACHE=" + at.goCache}, writable: []string{at.goCache}}
	if at.confined { // so that Go says what is missing, and not that the network is down
		own.env = append(own.env, "GOTOOLCHAIN=local", "GOPROXY=off", "GOSUMDB=off")
	}
	return merge(g.goTools(), own)
}
