package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"mechanic/internal/task"
)

// Memo is something a job remembers between tasks.
type Memo struct {
	Key   string
	Value json.RawMessage // nil forgets the key
	// Content is a file to keep with it. Store.Content finds it by its hash.
	Content []byte
	IfUnset bool
}

// Recall returns what was remembered under key, or the zero value.
func Recall[T any](s *Store, key string) (T, error) {
	var value []byte
	if err := s.one(&value, "SELECT value FROM memos WHERE key = ?", key); err != nil {
		return *new(T), err
	}
	return task.Decode[T](value)
}

// Remember sets a memo that no undo takes back.
func Remember[T any](s *Store, key string, value T) error {
	return s.Commit(Change{Memos: []Memo{{Key: key, Value: task.Encode(value)}}})
}

// Replacement is a task's change to a memo.
type Replacement struct {
	Task int64
	Was  json.RawMessage
}

// Replacements returns the last few changes that tasks made to a memo, newest first.
func (s *Store) Replacements(key string) (all []Replacement, err error) {
	rows, err := s.db.Query("SELECT task, value FROM replaced_memos WHERE key = ? ORDER BY rowid DESC LIMIT 20", key)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		var r Replacement
		if err := rows.Scan(&r.Task, (*[]byte)(&r.Was)); err != nil {
			return nil, s.explain(err)
		}
		all = append(all, r)
	}
	return all, s.explain(rows.Err())
}

// Content returns the bytes with a hash. The empty hash gives nil.
func (s *Store) Content(hash task.Hash) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	var stored []byte
	if err := s.one(&stored, "SELECT content FROM blobs WHERE hash = ?", hash); err != nil {
		return nil, err
	}
	// These bytes may be about to replace someone's source.
	if len(stored) == 0 || task.HashOf(stored[1:]) != hash {
		return nil, s.explain(fmt.Errorf("the backup %.12s is missing or damaged", hash))
	}
	return stored[1:], nil
}

// Journal returns the write in progress, or nil.
func (s *Store) Journal() (*Journal, error) {
	var body []byte
	if err := s.one(&body, "SELECT body FROM journal"); err != nil {
		return nil, err
	}
	return task.Decode[*Journal](body)
}

// one reads a single value, and leaves it nil if there is no row.
func (s *Store) one(into *[]byte, query string, args ...any) error {
	if err := s.db.QueryRow(query, args...).Scan(into); !errors.Is(err, sql.ErrNoRows) {
		return s.explain(err)
	}
	return nil
}
