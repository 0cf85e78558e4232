package tree

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// createLike makes an empty file with the ACL and extended attributes of the one at original.
// A Mac's ACL is no attribute, and short of cgo only cp copies it.
func createLike(path, original string) (*os.File, error) {
	os.Remove(path) // cp would write through a link
	if said, err := exec.Command("/bin/cp", "-p", original, path).CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("its attributes cannot be kept: %s", said), os.Remove(path))
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_TRUNC|syscall.O_NOFOLLOW, 0)
}
