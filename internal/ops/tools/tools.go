// Package tools keeps the npm packages that some features need and a project does not have: a DOM,
// React and theme-check. They are too large to embed, so a lock file pins them, and only
// `mechanic tools install` downloads them.
//
// To change a pin, edit package.json and run, in this folder:
//
//	npm install --package-lock-only --omit-lockfile-registry-resolved
package tools

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mechanic/internal/config"
)

var (
	//go:embed package.json
	manifest []byte
	//go:embed package-lock.json
	lockFile []byte
)

// ErrMissing means that this version's packages are not installed.
var ErrMissing = errors.New("mechanic's tools are not installed; run `mechanic tools install`")

// Dir returns the folder that holds the packages' node_modules, or ErrMissing.
// The path has no link in it, so a sandbox can show it as it is.
func Dir() (string, error) {
	dir, err := filepath.EvalSymlinks(location())
	if err != nil || !complete(dir) {
		return "", ErrMissing
	}
	return dir, nil
}

// location is named by the pins, so that two versions of mechanic never change each other's packages.
func location() string {
	return filepath.Join(config.CacheDir(), "tools", fmt.Sprintf("%.8x", sha256.Sum256(lockFile)))
}

// Pins gives the version of each package that is asked for by name.
func Pins() map[string]string {
	var m struct{ Dependencies map[string]string }
	_ = json.Unmarshal(manifest, &m) // it is embedded, and tested
	return m.Dependencies
}

// complete looks for every locked package, since programs that clean caches leave folders half empty.
func complete(dir string) bool {
	var lock struct{ Packages map[string]struct{} }
	_ = json.Unmarshal(lockFile, &lock) // it is embedded, and tested
	for folder := range lock.Packages {
		if _, err := os.Stat(filepath.Join(dir, folder, "package.json")); err != nil {
			return false
		}
	}
	return true
}
