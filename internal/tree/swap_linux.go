package tree

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

const accessList = "system.posix_acl_access"

// createLike makes an empty, private file, and gives it the extended attributes of the one at original, its ACL among them.
func createLike(path, original string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err := copyAttributes(original, int(file.Fd())); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return file, nil
}

func copyAttributes(original string, to int) error {
	_ = unix.Fremovexattr(to, accessList) // one that the folder hands down, if it does
	const largest = 64 << 10              // of a value, and of the list of names
	buffer := make([]byte, largest)
	n, err := unix.Listxattr(original, buffer)
	if errors.Is(err, unix.ENOTSUP) {
		return nil
	} else if err != nil {
		return err
	}
	for name := range strings.FieldsFuncSeq(string(buffer[:n]), func(r rune) bool { return r == 0 }) {
		if n, err = unix.Getxattr(original, name, buffer); err == nil {
			err = unix.Fsetxattr(to, name, buffer[:n], 0)
		}
		// The kernel labels a new file itself, and may let nobody else.
		if err != nil && !strings.HasPrefix(name, "security.") {
			return fmt.Errorf("its attribute %s cannot be kept: %s", name, err.Error())
		}
	}
	return nil
}
