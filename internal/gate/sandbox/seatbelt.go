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

// seatbeltBase shuts the ways out that need no file: the network, and asking another
// program, such as launchd, the keychain or an application, to act.
const seatbeltBase = `(version 1)
(allow default)
(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(deny appleevent-send lsopen job-creation)
(deny mach-lookup)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger") (global-name "com.apple.system.notification_center") (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.FSEvents"))
(deny signal process-info*)
(allow signal process-info* (target same-sandbox))
(deny file-write*)
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
`

// seatbelt returns sandbox-exec's arguments. Paths are passed as parameters, so none is read as a rule.
func (p Policy) seatbelt(ports []string) []string {
	all := Policy{"/Users": Hidden, "/Volumes": Hidden, "/private/tmp": Hidden, "/private/var/folders": Hidden}
	maps.Copy(all, p)
	var args []string
	profile := []byte(seatbeltBase)
	rule := func(format, path string) {
		name := fmt.Sprint("P", len(args)/2)
		args = append(args, "-D", name+"="+path)
		profile = fmt.Appendf(profile, format+"\n", fmt.Sprintf("(param %q)", name))
	}
	// macOS has one loopback for everyone, so what listens on it already is shut off by port.
	for _, port := range ports {
		profile = fmt.Appendf(profile, "(deny network-outbound (remote ip \"localhost:%s\"))\n", port)
	}
	var above []string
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
	}
	for _, dir := range all.pinned() {
		rule("(deny file-write-unlink (literal %s))", dir)
	}
	slices.Sort(above)
	for _, dir := range slices.Compact(above) {
		rule("(allow file-read-metadata (literal %s))", dir) // resolving a path looks at each folder on the way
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
