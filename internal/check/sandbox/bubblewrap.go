package sandbox

import (
	"maps"
	"os"
	"path/filepath"

	"mechanic/internal/text/pathname"
)

// system is all of Linux that a command sees. The whole disk, read-only, would not
// do: a read-only mount does not stop a connection to a socket such as Docker's.
var system = []string{
	"/usr", "/bin", "/sbin", "/lib*", "/nix/store", "/gnu/store", "/sys/devices/system/cpu", "/sys/fs/cgroup",
	"/etc/alternatives", "/etc/ld.so.*", "/etc/ld-musl-*", "/etc/passwd", "/etc/group", "/etc/hosts", "/etc/nsswitch.conf",
	"/etc/localtime", "/etc/timezone", "/etc/os-release", "/etc/protocols", "/etc/services", "/etc/mime.types", "/etc/fonts",
	"/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/crypto-policies", "/etc/java*", "/etc/python3*",
}

func (p Policy) bubblewrap(dir string) []string {
	all := Policy{"/tmp": Scratch, "/usr/local/var": Hidden}
	for _, pattern := range system {
		found, _ := filepath.Glob(pattern)
		all.Allow(Read, found...)
	}
	maps.Copy(all, p)
	all.Allow(Write, all.pinned()...) // a mount point cannot be renamed

	// Root keeps its capabilities unless they are dropped, and could undo a mount.
	args := []string{"--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--dev", "/dev", "--proc", "/proc"}
	for _, path := range all.sorted() {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		visible := all.around(path) == Read || all.around(path) == Write
		switch access := all[path]; {
		case access == Scratch, access == Hidden && visible && info.IsDir():
			args = append(args, "--tmpfs", path)
		case access == Write:
			args = append(args, "--bind", path, path)
		case access == Hidden, all.around(path) == Read:
		case info.Mode().Type() != os.ModeSymlink:
			args = append(args, "--ro-bind", path, path)
		case visible:
		case filepath.Dir(path) == "/etc": // what it leads to may not be there
			args = append(args, "--ro-bind-try", path, path)
		default:
			args = append(args, "--symlink", pathname.Real(path), path)
		}
	}
	return append(args, "--remount-ro", "/", "--chdir", dir, "--")
}
