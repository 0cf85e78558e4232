package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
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

func home() string {
	dir, _ := os.UserHomeDir() // without one, the error comes from the path that needed it
	return cmp.Or(dir, "/")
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
