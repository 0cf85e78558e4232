package source

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/git"
)

// inCommit lists the files that an entry in `consumes` has in a commit.
func (r *Reader) inCommit(ctx context.Context, commit, entry string, generated config.Paths) []string {
	base, glob := files.SplitGlob(r.root, entry)
	real, inside := r.inWorkTree(base) // git holds a link's target path, not its content
	if !inside {
		return nil
	}
	listing, _ := git.Open(r.top).Run(ctx, "ls-tree", "-r", "-z", "--name-only", "--end-of-options", commit, real) // without git, nothing is committed
	var found []string
	pattern := entry
	for name := range strings.SplitSeq(listing, "\x00") {
		inner := strings.TrimPrefix(name, real+"/")
		switch {
		case name == "":
		case name == path.Join(real, glob):
			return []string{entry}
		case glob == "", strings.HasPrefix(inner, glob+"/"):
			pattern = path.Join(entry, "**")
			fallthrough
		case doublestar.MatchUnvalidated(glob, inner):
			if !strings.Contains("/"+inner, "/node_modules/") {
				found = append(found, pathname.Rel(r.root, path.Join(base, inner)))
			}
		}
	}
	if found = contractFiles(found, pathname.Rel(r.root, base), pattern, generated); len(found) == 0 {
		return nil
	}
	return found
}

// readCommit returns those of some files that a commit has. It starts git once, since a description may have thousands.
func (r *Reader) readCommit(ctx context.Context, commit string, names []string) map[string][]byte {
	var asked []string
	var request strings.Builder
	for _, name := range names {
		if real, inside := r.inWorkTree(name); inside && !strings.Contains(real, "\n") {
			asked = append(asked, name)
			fmt.Fprintf(&request, "%s:%s\n", commit, real)
		}
	}
	reply, _ := git.Open(r.top).Output(ctx, strings.NewReader(request.String()), "cat-file", "--batch=%(objecttype) %(objectsize)")
	found := map[string][]byte{}
	for _, name := range asked {
		var kind string
		var size int
		header, rest, _ := bytes.Cut(reply, []byte("\n"))
		if _, err := fmt.Sscanf(string(header), "%s %d", &kind, &size); err != nil || bytes.HasSuffix(header, []byte(" missing")) || size >= len(rest) {
			reply = rest
			continue
		}
		if kind == "blob" {
			found[name] = rest[:size:size]
		}
		reply = rest[size+1:]
	}
	return found
}
