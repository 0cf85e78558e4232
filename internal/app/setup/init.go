// Package setup helps a project get started: it drafts a config from what it finds,
// and says what is missing. It runs none of the project's code, since it is the first
// thing anyone tries in a checkout they do not yet know.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mechanic/internal/config"
)

// ErrExists is Init's error for a project that has a config.
var ErrExists = errors.New("is there already, and was left as it is")

// Init writes a config for the project at root and trusts it, and returns a line for each thing it found.
func Init(ctx context.Context, root string) (found []string, err error) {
	path := filepath.Join(root, config.FileName)
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s %w", path, ErrExists)
	}
	cfg, err := config.Load(root) // the user's layer and the environment
	if err != nil {
		return nil, err
	}
	s, err := detect(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := create(path, s.draft()); err != nil {
		return nil, err
	}
	return s.found(), trustDraft(root)
}

// trustDraft trusts what Init wrote, which leaves out whatever .env asks for.
func trustDraft(root string) error {
	cfg, err := config.Load(root)
	if err != nil {
		return err
	}
	return cfg.Trust(slices.DeleteFunc(cfg.Permissions(), func(p config.Permission) bool { return p.Dotenv }))
}

func create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s %w", path, ErrExists)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a config would stop every command, this one too.
		return errors.Join(fmt.Errorf("write %s: %w", path, err), os.Remove(path))
	}
	return nil
}
