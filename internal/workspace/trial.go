package workspace

import (
	"errors"
	"os"
	"path/filepath"
)

// TryExchange exchanges two new files in dir, as a write does, and says why that failed.
func TryExchange(dir string) error {
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	if err := errors.Join(writeNew(a, []byte("a"), ""), writeNew(b, []byte("b"), "")); err != nil {
		return err
	}
	if err := exchange(a, b); err != nil {
		return err
	}
	inA, errA := os.ReadFile(a)
	inB, errB := os.ReadFile(b)
	if string(inA) != "b" || string(inB) != "a" {
		return errors.Join(errors.New("the call succeeded, but they did not change places"), errA, errB)
	}
	return nil
}
