package sandbox

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func environOf(pid string) ([]byte, error) {
	n, err := strconv.Atoi(pid)
	if err != nil {
		return nil, err
	}
	return unix.SysctlRaw("kern.procargs2", n)
}
