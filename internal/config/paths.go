package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"mechanic/internal/text/pathname"
)

// FindRoot returns the project's folder: dir if one is named, else the nearest
// folder upward with a config, else the git root, else the current folder.
func FindRoot(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if info, statErr := os.Stat(start); err != nil || statErr != nil || !info.IsDir() {
		return "", &Error{Text: fmt.Sprintf("%s is not a folder", cmp.Or(dir, "."))}
	}
	if dir == "" {
		start = cmp.Or(upward(start, FileName), upward(start, ".git"), start)
	}
	root := pathname.Spelling(start)
	adoptState(start, root)
	return root, nil
}

func upward(dir, name string) string {
	for dir := range pathname.FoldersAbove(filepath.Join(dir, name)) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

// UserDir holds the user's own settings and themes.
func UserDir() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "mechanic")
}

// StateRoot holds every project's state. It lies outside the projects, because a
// write inside one would restart its dev servers.
func StateRoot() string {
	base := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home(), ".local", "state"))
	dir, _ := filepath.Abs(cmp.Or(os.Getenv("MECHANIC_STATE_DIR"), filepath.Join(base, "mechanic")))
	return dir
}

// CacheDir holds what can be fetched or worked out again.
func CacheDir() string {
	dir, _ := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home(), ".cache")), "mechanic"))
	return dir
}

func home() string {
	dir, _ := os.UserHomeDir() // without one, the error comes from the path that needed it
	return cmp.Or(dir, "/")
}

// MakeStateDir makes a folder under StateRoot, for its owner alone.
func MakeStateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the state folder: %w; set MECHANIC_STATE_DIR to a folder you can write", err)
	}
	return nil
}

// WritePrivate replaces a file of mechanic's own in one step, for its owner alone.
func WritePrivate(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	// Without the sync, a power cut could leave an empty file, which would stop every command.
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// UpdatePrivate is WritePrivate for content that is made from the old. It holds a lock, so that no update is lost.
func UpdatePrivate(path string, update func() ([]byte, error)) error {
	if err := MakeStateDir(filepath.Dir(path)); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	content, err := update()
	if err != nil {
		return err
	}
	return WritePrivate(path, content)
}
