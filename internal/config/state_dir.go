package config

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// owner is the project that a state folder belongs to, and how far its user trusts it.
type owner struct {
	Root   string   `json:"root"`
	Folder folderID `json:"folder,omitempty"`
	// Trusted and Declined are the ids of permissions.
	Trusted  []string `json:"trusted,omitempty"`
	Declined []string `json:"declined,omitempty"`
}

const ownerFile = "project.json"

// folderID stays with a folder that is renamed. It is empty on a file system that keeps no birth
// times: an inode alone is given to the next folder as soon as this one is deleted.
type folderID string

func identify(path string) folderID {
	if inode, born := inodeAndBirthTime(path); born > 0 {
		return folderID(fmt.Sprintf("%d-%d", inode, born))
	}
	return ""
}

// readOwner treats a damaged file as one that trusts nothing.
func readOwner(stateDir string) (o owner, found bool) {
	text, err := os.ReadFile(filepath.Join(stateDir, ownerFile))
	if err == nil && json.Unmarshal(text, &o) != nil {
		o = owner{}
	}
	return o, !os.IsNotExist(err)
}

// of returns the record as it applies to the folder at root. One that has taken the
// place of the owner, such as a new clone, inherits its history but not its trust.
func (o owner) of(root string) owner {
	id := identify(root)
	if id != o.Folder && id != "" && o.Folder != "" {
		o = owner{}
	}
	o.Root, o.Folder = root, id
	return o
}

// currentPath returns the owner's path, looking beside the last known one, or "" if it is not found.
func (o owner) currentPath() string {
	if o.Folder == "" {
		return ""
	}
	if identify(o.Root) == o.Folder {
		return o.Root
	}
	siblings, _ := os.ReadDir(filepath.Dir(o.Root)) // the parent may have gone too
	for _, sibling := range siblings {
		if path := filepath.Join(filepath.Dir(o.Root), sibling.Name()); sibling.IsDir() && identify(path) == o.Folder {
			return path
		}
	}
	return ""
}

// Moved returns the project's path if it is no longer the folder at Root that was loaded: the path
// that the folder has now, or else Root, if another has taken its place. Otherwise it returns "".
func (c *Config) Moved() string {
	now := identify(c.Root)
	if now == c.folder {
		return ""
	}
	o, _ := readOwner(c.StateDir)
	if path := o.currentPath(); path != "" || now == "" {
		return path
	}
	return c.Root
}

// NoteMove records the path of a project that has been renamed, so that a mechanic still running on it can follow.
func NoteMove(root string) error {
	stateDir := StateDir(root)
	if o, found := readOwner(stateDir); !found || o.Root == root {
		return nil
	}
	return updateOwner(stateDir, root, func(*owner) {})
}

// StateDir is the folder for one project's state. It is named after the path at which
// the project was first seen, and stays the project's when that is renamed.
func StateDir(root string) string {
	id, named := identify(root), stateDirNamed(root)
	first, taken := readOwner(named)
	if first.Root == root && first.Folder == id {
		return named
	}
	inherited := ""
	dirs, _ := os.ReadDir(StateRoot()) // there is none at first
	for _, entry := range dirs {
		dir := filepath.Join(StateRoot(), entry.Name())
		switch o, _ := readOwner(dir); {
		case id != "" && o.Folder == id && !isSnapshot(root, o):
			return dir
		case o.Root == root && o.currentPath() == "":
			inherited = dir
		}
	}
	switch {
	case inherited != "":
		return inherited
	case taken && first.Root != "":
		return named + "-" + string(id)
	}
	return named
}

func stateDirNamed(root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(StateRoot(), fmt.Sprintf("%.24s-%x", filepath.Base(root), sum[:6]))
}

// isSnapshot reports whether root is a file system's snapshot of the owner, which has the same id.
func isSnapshot(root string, o owner) bool {
	here, _ := os.Stat(root)
	there, _ := os.Stat(o.Root)
	return identify(o.Root) == o.Folder && !os.SameFile(here, there)
}

// Register ties the project to its state folder. It must come before anything is stored there.
func (c *Config) Register() error {
	if o, _ := readOwner(c.StateDir); o.Root == c.Root && o.Folder == identify(c.Root) {
		return nil
	}
	return updateOwner(c.StateDir, c.Root, func(*owner) {})
}

// Registered is false for a new project, and for one whose state is from a version that did not ask for trust.
func (c *Config) Registered() bool {
	_, found := readOwner(c.StateDir)
	return found
}

func updateOwner(stateDir, root string, change func(*owner)) error {
	return UpdatePrivate(filepath.Join(stateDir, ownerFile), func() ([]byte, error) {
		o, _ := readOwner(stateDir)
		o = o.of(root)
		change(&o)
		return json.Marshal(o)
	})
}

// adoptState gives a project the state that was kept under another spelling of its path.
func adoptState(spelling, root string) {
	if _, found := readOwner(stateDirNamed(spelling)); spelling != root && !found {
		_ = os.Rename(stateDirNamed(spelling), stateDirNamed(root)) // there is seldom any, and root's own is never replaced
	}
}
