package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// keep writes a run's record, whose first line is its result.
func (e *eval) keep(name, record string) error {
	if e.results == "" || record == "" {
		return nil
	}
	return errors.Join(os.MkdirAll(e.results, 0o755), os.WriteFile(filepath.Join(e.results, name+".txt"), []byte(record), 0o644))
}

// recall returns the result of an earlier run, so that a long evaluation can be resumed.
func (e *eval) recall(name string) (r result, found bool) {
	if e.results == "" {
		return r, false
	}
	record, _ := os.ReadFile(filepath.Join(e.results, name+".txt"))
	return r, json.NewDecoder(bytes.NewReader(record)).Decode(&r) == nil
}
