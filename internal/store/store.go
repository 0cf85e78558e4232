// Package store keeps a project's history, backups and memory in SQLite, so that
// what must change together does, in one transaction.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is one project's state. Any number of processes may have it open.
type Store struct {
	db   *sql.DB
	path string
	// writing keeps another commit from changing PRAGMA synchronous in the middle of one.
	writing sync.Mutex
}

const fileName = "state.db"

// Exists reports whether dir holds any state.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, fileName))
	return err == nil
}

// Open opens the state in dir, creating or upgrading it as needed.
func Open(dir string) (*Store, error) {
	s := &Store{path: filepath.Join(dir, fileName)}
	if err := createPrivate(s.path); err != nil {
		return nil, fmt.Errorf("create the state folder: %w; set MECHANIC_STATE_DIR to a folder you can write", err)
	}
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(10000)", "journal_mode(wal)", "synchronous(normal)", "fullfsync(on)", "foreign_keys(on)",
			"journal_size_limit(4194304)", "cache_size(-512)"},
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: s.path, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, s.explain(err)
	}
	db.SetMaxOpenConns(1)
	s.db = db
	if err := s.migrate(); err != nil {
		db.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// createPrivate makes the file first, because SQLite gives its side files the same mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.Chmod(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Closing a file that exists would drop the locks that SQLite holds on it in this process.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func (s *Store) migrate() error {
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	scripts, _ := fs.Sub(migrations, "migrations") // the name is valid
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, scripts)
	if err != nil {
		return err
	}
	ctx := context.Background()
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil || current == latest:
		return err
	case current > latest:
		return fmt.Errorf("it is format %d, and this mechanic reads up to %d: upgrade mechanic", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes the state.
func (s *Store) Close() error { return s.db.Close() }

// explain adds the file's path to an error, and advice if there is any.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	hint := ""
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			hint = "; it is damaged: move it away to start a new history (your source is not affected)"
		case codes.SQLITE_FULL, codes.SQLITE_IOERR:
			hint = "; the disk may be full"
		}
	}
	return fmt.Errorf("state in %s: %w%s", s.path, err, hint)
}
