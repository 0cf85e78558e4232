package repair

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/git"
)

const brokenOnPurpose = "taken to be broken on purpose: committed and unchanged in a folder of tests; name the folder in repair.roots to have it repaired"

var testFolder = lazy.Regexp(`(?i)(^|/)(_*(tests?|specs?|e2e|cypress|mocks?|snapshots?|goldens?|test[-_]?(data|cases|files|suites?|resources|assets))_*` +
	`|[^/]*fixtures?_*|[^/]+[-_.]tests?)/`)

// fixtures returns the broken files that are deliberate: committed, unchanged, and in a folder of tests.
func (j *Syntax) fixtures(ctx context.Context, broken []syntax.Broken) (found []string) {
	byRepo := map[string][]string{}
	for _, b := range broken {
		if testFolder().MatchString(belowRoots(b.Path, j.Config.Repair.Roots)) {
			repo := j.repoOf(b.Path)
			byRepo[repo] = append(byRepo[repo], strings.TrimPrefix(b.Path, repo+"/"))
		}
	}
	for repo, paths := range byRepo {
		for _, name := range unchanged(ctx, git.Open(pathname.Abs(j.Config.Root, repo)), paths) {
			found = append(found, path.Join(repo, name))
		}
	}
	return found
}

// belowRoots is the part of a path that no entry of repair.roots names.
func belowRoots(name string, roots []string) string {
	below := name
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(name+"/", root+"/"); ok && len(rest) <= len(below) {
			below = strings.TrimSuffix(rest, "/")
		}
	}
	return below
}

// repoOf is the folder of the submodule that holds a file, or else the project's.
func (j *Syntax) repoOf(name string) string {
	dir := path.Dir(name)
	for ; dir != "."; dir = path.Dir(dir) {
		if _, err := os.Lstat(pathname.Abs(j.Config.Root, dir+"/.git")); err == nil {
			break
		}
	}
	return dir
}

// unchanged returns the paths whose content is as at HEAD. Outside git there are none.
// It compares hashes, because git diff may write to the index.
func unchanged(ctx context.Context, repo git.Repo, paths []string) (same []string) {
	const perCommand = 500
	for batch := range slices.Chunk(paths, perCommand) {
		tree, _ := repo.Run(ctx, append([]string{"ls-tree", "-z", "HEAD", "--"}, batch...)...)
		if tree == "" {
			continue
		}
		hashes, _ := repo.Run(ctx, append([]string{"hash-object", "--"}, batch...)...)
		for i, hash := range strings.Fields(hashes) {
			if strings.Contains(tree, hash+"\t"+batch[i]+"\x00") {
				same = append(same, batch[i])
			}
		}
	}
	return same
}
