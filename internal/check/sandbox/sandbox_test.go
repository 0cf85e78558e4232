package sandbox

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheMacProfileNarrowsFromTheOutsideIn(t *testing.T) {
	const home, tree = "/Users/sample", `/Users/sample/state/a") (allow default`
	args := Policy{home: Hidden, tree: Write, tree + "/app/node_modules": Read}.seatbelt(mac{ports: []string{"5432"}})
	profile := args[len(args)-1]
	if strings.Contains(profile, "sample") || strings.Count(profile, "(") != strings.Count(profile, ")") {
		t.Fatalf("paths belong in parameters, and brackets in pairs:\n%s", profile)
	}
	for i := 1; i < len(args)-2; i += 2 {
		name, path, _ := strings.Cut(args[i], "=")
		profile = strings.ReplaceAll(profile, `(param "`+name+`")`, strings.Replace(path, tree, "TREE", 1))
	}
	rest := profile
	for _, rule := range []string{
		"(deny network*)", `(deny network-outbound (remote ip "localhost:5432"))`,
		"(deny file-read* (subpath /Users/sample))",
		"(allow file-read* file-write* file-link network* (subpath TREE))",
		"(deny file-write* file-link (subpath TREE/app/node_modules))",
		"(deny file-write-unlink (literal TREE/app))",
		"(allow file-read-metadata (literal /Users/sample/state))",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, rule); !found {
			t.Fatalf("%s is missing or out of order in\n%s", rule, profile)
		}
	}
}

func TestPortsInUseAreRead(t *testing.T) {
	got := portsIn(`Proto Recv-Q Send-Q  Local Address   Foreign Address  (state)
tcp4       0      0  127.0.0.1.11434   *.*              LISTEN
tcp6       0      0  ::1.5432          *.*              LISTEN
tcp46      0      0  *.5432            *.*              LISTEN
tcp4       0      0  127.0.0.1.50123   127.0.0.1.5432   ESTABLISHED
udp4       0      0  *.5353            *.*
`)
	if !slices.Equal(got, []string{"11434", "5353", "5432"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPrivateFolderAmongSystemFilesIsCovered(t *testing.T) {
	args := strings.Join(Policy{"/usr/share": Hidden}.bubblewrap("/"), " ")
	if _, after, _ := strings.Cut(args, "--ro-bind /usr /usr"); !strings.Contains(after, "--tmpfs /usr/share") {
		t.Errorf("got %s", args)
	}
}

func TestTheMacProfileHidesProcessesAndPortsThatItCannotSee(t *testing.T) {
	profile := func(m mac) string {
		args := Policy{"/Users/sample/tree": Write}.seatbelt(m)
		return args[len(args)-1]
	}
	blind, usual := profile(mac{}), profile(mac{ports: []string{"5353"}, bun: true})
	for _, rule := range []string{"(allow network-outbound", "(allow file-read-data"} {
		if strings.Contains(blind, rule) || !strings.Contains(usual, rule) {
			t.Errorf("%s belongs only in the second of\n%s\n%s", rule, blind, usual)
		}
	}
	environments := "kern.procargs2." // no name or prefix may reach it
	_, allowed, denied := strings.Cut(usual, "(deny sysctl-read)")
	for _, m := range regexp.MustCompile(`sysctl-name\S* "(.*?)"`).FindAllStringSubmatch(allowed, -1) {
		denied = denied && !strings.HasPrefix(environments, m[1])
	}
	if !denied {
		t.Errorf("another process's environment can be read under\n%s", usual)
	}
}
