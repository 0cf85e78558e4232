package gitcopy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/tree/git"
)

// borrowed are the starts of the user's git settings that say who they are and how
// they reach origin. The rest could run a hook or a filter, or force a push.
var borrowed = []string{
	"user.", "author.", "committer.", "credential.", "url.", "http.", "ssh.", "protocol.",
	"core.sshcommand", "core.askpass", "core.gitproxy",
	originURL, "remote.origin.pushurl", "remote.origin.proxy", "remote.origin.uploadpack", "remote.origin.receivepack",
}

const originURL = "remote.origin.url"

type (
	setting  struct{ key, value string }
	settings []setting
)

// settings are read where the user works, so that conditional includes apply, and
// read each time, so that no credential is ever stored in the copy.
func (t *Tree) settings(ctx context.Context) (settings, error) {
	out, err := git.Open(t.cfg.Root).Run(ctx, "config", "--list", "-z")
	found := settings{{"user.name", "mechanic"}, {"user.email", "mechanic@localhost"}, {"gc.autoDetach", "false"}}
	for record := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		if slices.ContainsFunc(borrowed, func(start string) bool { return strings.HasPrefix(key, start) }) {
			found = append(found, setting{key, value})
		}
	}
	return found, err
}

func (s settings) env() []string {
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(s))}
	for i, one := range s {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, one.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, one.value))
	}
	return env
}

// HasRemote reports whether the project has an origin.
func (t *Tree) HasRemote(ctx context.Context) bool {
	s, _ := t.settings(ctx) // a broken config shows in whatever is done next
	return slices.ContainsFunc(s, func(one setting) bool { return one.key == originURL })
}
