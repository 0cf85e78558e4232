package sandbox

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"mechanic/internal/shell"
)

// seatbeltBase shuts the ways out that need no file: the network, asking another program,
// such as launchd, the keychain or an application, to act, and looking into other processes.
//
// Sysctls are allowed by list because the one that gives away a process's environment has no
// name to deny. Watchman could not start in here, and Jest does without it only if it cannot be run.
const seatbeltBase = `(version 1)
(allow default)
(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(deny appleevent-send lsopen job-creation)
(deny mach-lookup)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger") (global-name "com.apple.system.notification_center") (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.FSEvents"))
(deny signal process-info*)
(allow signal process-info* (target same-sandbox))
(deny process-exec (regex #"/bin/watchman$"))
(deny sysctl-read)
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.") (sysctl-name-prefix "sysctl.") (sysctl-name-prefix "net.routetable.")
  (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max") (sysctl-name-prefix "kern.tcsm_")
  (sysctl-name-prefix "kern.proc.pid.") (sysctl-name-prefix "kern.proc.pgrp.")
  (sysctl-name "kern.argmax") (sysctl-name "kern.boottime") (sysctl-name "kern.hostname") (sysctl-name "kern.ipc.somaxconn")
  (sysctl-name "kern.ngroups") (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64") (sysctl-name "kern.version")
  (sysctl-name "security.mac.lockdown_mode_state") (sysctl-name "vm.loadavg"))
(deny file-write*)
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny file-read-data file-ioctl (regex #"^/dev/ttys"))
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx") (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
`

// mac is what a profile depends on, apart from its policy.
type mac struct {
	// ports are those that something listens on.
	ports []string
	// bun is installed. It stops unless it can list each folder above the one it runs in.
	bun bool
}

// seatbelt returns sandbox-exec's arguments. Paths are passed as parameters, so none is read as a rule.
func (p Policy) seatbelt(m mac) []string {
	all := Policy{}
	all.Allow(Hidden, "/Users", "/Volumes", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/opt/homebrew/var", "/usr/local/var")
	maps.Copy(all, p)
	var args []string
	profile := []byte(seatbeltBase)
	rule := func(format, path string) {
		name := fmt.Sprint("P", len(args)/2)
		args = append(args, "-D", name+"="+path)
		profile = fmt.Appendf(profile, format+"\n", fmt.Sprintf("(param %q)", name))
	}
	// macOS has one loopback for everyone, so what listens on it already is shut off by port.
	// Something always listens: an empty table means that netstat may not see it, and then all stay shut.
	if len(m.ports) > 0 {
		profile = append(profile, "(allow network-outbound (remote ip \"localhost:*\"))\n"...)
	}
	for _, port := range m.ports {
		profile = fmt.Appendf(profile, "(deny network-outbound (remote ip \"localhost:%s\"))\n", port)
	}
	var above, listed []string
	for _, path := range all.sorted() {
		switch all[path] {
		case Hidden:
			rule("(deny file-read* (subpath %s))", path)
			continue
		case Read:
			rule("(allow file-read* (subpath %[1]s)) (deny file-write* file-link (subpath %[1]s))", path)
		case Write, Scratch:
			rule("(allow file-read* file-write* file-link network* (subpath %[1]s)) (deny file-write-unlink (literal %[1]s))", path)
		}
		above = append(above, parents(path)...)
		if m.bun && all[path] == Write {
			listed = append(listed, parents(path)...)
		}
	}
	for _, dir := range all.pinned() {
		rule("(deny file-write-unlink (literal %s))", dir)
	}
	slices.Sort(above)
	for _, dir := range slices.Compact(above) {
		rule("(allow file-read-metadata (literal %s))", dir) // resolving a path looks at each folder on the way
	}
	slices.Sort(listed)
	for _, dir := range slices.Compact(listed) {
		rule("(allow file-read-data (literal %s))", dir)
	}
	return append(args, "-p", string(profile))
}

func listening(ctx context.Context) ([]string, error) {
	var table strings.Builder
	_, err := shell.Run(ctx, shell.Command{Args: []string{"/usr/sbin/netstat", "-an"}, Stdout: &table, Timeout: time.Minute})
	if err != nil {
		return nil, fmt.Errorf("list the ports in use: %w", err)
	}
	return portsIn(table.String()), nil
}

// portsIn reads from netstat's table the TCP and UDP ports that wait for anyone.
func portsIn(table string) (ports []string) {
	for _, m := range regexp.MustCompile(`(?m)^(?:tcp|udp)\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\*\.\*`).FindAllStringSubmatch(table, -1) {
		ports = append(ports, m[1])
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
