// Package registry fetches published npm packages for the benchmarks.
package registry

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/shell"
)

// Unpacked is the folder under cache in which Unpack puts a release, written "name@version".
func Unpacked(cache, release string) string {
	return filepath.Join(cache, strings.ReplaceAll(release, "/", "-"))
}

// Unpack downloads those releases that cache lacks, and runs none of their scripts.
// A folder appears only once it is whole.
func Unpack(ctx context.Context, cache string, releases ...string) error {
	releases = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(releases))), func(release string) bool {
		_, err := os.Stat(Unpacked(cache, release))
		return err == nil
	})
	if len(releases) == 0 {
		return nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(cache, "unpacking")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	out, err := run(ctx, scratch, append([]string{"npm", "pack", "--silent", "--ignore-scripts"}, releases...)...)
	if err != nil {
		return err
	}
	archives := strings.Fields(string(out))
	if len(archives) != len(releases) {
		return fmt.Errorf("npm pack made %q of %q", archives, releases)
	}
	for i, archive := range archives {
		if _, err := run(ctx, scratch, "sh", "-c", `mkdir files && tar -xzf "./$1" -C files --strip-components=1`, "sh", archive); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(scratch, "files"), Unpacked(cache, releases[i])); err != nil {
			return err
		}
	}
	return nil
}

// Versions returns the registry's list of a package's versions, as JSON.
func Versions(ctx context.Context, name string) ([]byte, error) {
	return run(ctx, "", "npm", "view", name, "versions", "--json")
}

func run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var out bytes.Buffer
	if result, err := shell.Run(ctx, shell.Command{Args: args, Dir: dir, Stdout: &out}); err != nil {
		return nil, fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, result.Output)
	}
	return out.Bytes(), nil
}
