package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/dev/registry"
	"mechanic/internal/job/issue/rank"
	"mechanic/internal/tree/files"
)

// packages ship their changelog, and their source unbundled in lib, at these versions.
// They are in alphabetical order, and ranking is tuned on the first, third, fifth… alone.
var packages = []string{
	"axios@1.7.9", "eslint@7.32.0", "eslint-plugin-import@2.31.0", "eslint-plugin-react@7.20.6", "jsdom@15.2.1", "knex@2.5.1",
	"mocha@8.4.0", "mongoose@5.13.22", "mysql@2.18.1", "nodemailer@6.9.16", "pm2@5.4.3", "stylelint@13.13.1",
}

// The rule that picks the fixes: of a package's newest patch releases with a changelog
// entry, every one that changed a few source files out of many.
const (
	newest      = 15
	mostChanged = 3
	fewestFiles = 25
)

type fix struct {
	name    string
	issue   rank.Text
	source  rank.Source
	changed []string
}

// releases downloads releases into a folder, once.
type releases string

func (r releases) dir(spec string) string { return registry.Unpacked(string(r), spec) }

func (r releases) versions(ctx context.Context, name string) (versions []string, err error) {
	saved := r.dir(name + ".json")
	list, err := os.ReadFile(saved)
	if err != nil {
		if list, err = registry.Versions(ctx, name); err != nil {
			return nil, err
		}
		if err := os.WriteFile(saved, list, 0o644); err != nil {
			return nil, err
		}
	}
	return versions, json.Unmarshal(list, &versions)
}

func (r releases) fixes(ctx context.Context, spec string) ([]fix, error) {
	name, _, _ := strings.Cut(spec, "@")
	if err := registry.Unpack(ctx, string(r), spec); err != nil {
		return nil, err
	}
	published, err := r.versions(ctx, name)
	if err != nil {
		return nil, err
	}
	entries := slices.DeleteFunc(changelog(r.dir(spec)), func(e entry) bool {
		return e.text == "" || strings.Contains(e.version, "-") || !slices.Contains(published, e.version) || !slices.Contains(published, e.previous())
	})
	entries = entries[:min(len(entries), newest)]
	var specs []string
	for _, e := range entries {
		specs = append(specs, name+"@"+e.previous(), name+"@"+e.version)
	}
	if err := registry.Unpack(ctx, string(r), specs...); err != nil {
		return nil, err
	}
	var fixes []fix
	for _, e := range entries {
		f := fix{name: name + "@" + e.version, issue: rank.Text{Body: e.text}, source: rank.Source{Dir: r.dir(name + "@" + e.previous())}}
		if f.source.Paths, err = files.Glob(f.source.Dir, []string{"**"}); err != nil {
			return nil, err
		}
		// A repository has no dist, and its changelog does not yet tell of the fix.
		f.source.Paths = slices.DeleteFunc(f.source.Paths, func(path string) bool { return strings.HasPrefix(path, "dist/") || isChangelog(path) })
		sources := slices.DeleteFunc(slices.Clone(f.source.Paths), func(path string) bool {
			return !strings.HasPrefix(path, "lib/") || filepath.Ext(path) != ".js"
		})
		for _, path := range sources {
			before, _ := os.ReadFile(filepath.Join(f.source.Dir, path))
			after, _ := os.ReadFile(filepath.Join(r.dir(f.name), path))
			if !bytes.Equal(bytes.ReplaceAll(before, []byte(e.previous()), []byte(e.version)), after) && !bytes.Equal(before, after) {
				f.changed = append(f.changed, path)
			}
		}
		if len(sources) >= fewestFiles && len(f.changed) > 0 && len(f.changed) <= mostChanged {
			fixes = append(fixes, f)
		}
	}
	return fixes, nil
}

type entry struct{ version, text string }

// previous is the release before a patch release. For any other it names none.
func (e entry) previous() string {
	dot := strings.LastIndexByte(e.version, '.') + 1
	patch, _ := strconv.Atoi(e.version[dot:])
	return e.version[:dot] + strconv.Itoa(patch-1)
}

func isChangelog(path string) bool {
	return slices.Contains([]string{"changelog.md", "history.md", "changes.md"}, strings.ToLower(path))
}

// changelog returns a release's entries, newest first, without their headings.
func changelog(dir string) (entries []entry) {
	var text []byte
	listed, _ := os.ReadDir(dir)
	for _, file := range listed {
		if isChangelog(file.Name()) {
			text, _ = os.ReadFile(filepath.Join(dir, file.Name()))
		}
	}
	heading := regexp.MustCompile(`(?m)^(?:#+ *)?\[?v?(\d+\.\d+\.\d+(?:-[\w.]+)?)(?:\](?:[^:\n].*)?|[ \r].*)?$`)
	found := heading.FindAllSubmatchIndex(text, -1)
	for i := 0; i+1 < len(found); i++ {
		body := strings.Trim(string(text[found[i][1]:found[i+1][0]]), "=\r\n ")
		entries = append(entries, entry{string(text[found[i][2]:found[i][3]]), body})
	}
	return entries
}
