package analysis

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/diff"
)

// mirrorLinter is a linter that reads only files, and fixes only by writing them.
// So it is shown buffers, and makes its fixes, in a mirror of the project.
type mirrorLinter struct {
	args []string
	read func(*request, output) ([]finding, error)
	// fixArgs are the arguments that make it write a rule's fixes: the safe ones, or else all.
	fixArgs func(rule string, safe bool) []string
}

func (l mirrorLinter) check(r *request) ([]finding, error) {
	out, err := l.run(r)
	if err != nil {
		return nil, err
	}
	return l.read(r, out)
}

func (l mirrorLinter) run(r *request, args ...string) (out output, err error) {
	dir := r.dir()
	if len(r.unsaved) > 0 {
		if dir, err = r.mirror(); err != nil {
			return out, err
		}
	}
	args = slices.Concat(l.args, args)
	for _, name := range r.files {
		args = append(args, "./"+strings.TrimPrefix(name, r.tool.Dir+"/"))
	}
	return r.runIn(dir, nil, args...)
}

// fix relies on the finding's file being a buffer, so that only the mirror's copy is written.
func (l mirrorLinter) fix(r *request, f finding, all []finding) ([]offer, error) {
	before := r.unsaved[f.File]
	for _, safe := range []bool{true, false} {
		r.unsaved[f.File] = before
		if _, err := l.run(r, l.fixArgs(f.Code, safe)...); err != nil {
			return nil, err
		}
		fixed, err := os.ReadFile(filepath.Join(r.scratch, buffersDir, f.File))
		if err != nil {
			return nil, err
		}
		o := offer{Safe: safe, Edits: editsFor(f, all, before, fixed)}
		after, ok := o.apply(before)
		if !ok {
			continue
		}
		// What changed may have been another rule's fix, on the same line.
		r.unsaved[f.File] = after
		left, err := r.findings()
		if err != nil {
			return nil, err
		}
		if countRule(left, f.Code) < countRule(all, f.Code) {
			return []offer{o}, nil
		}
	}
	return nil, nil
}

func countRule(all []finding, rule string) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return f.Code != rule }))
}

// editsFor takes a file in which everything has been fixed, and leaves out the changes on other findings' lines.
func editsFor(f finding, all []finding, before, fixed []byte) (edits []diff.Edit) {
	old, now := sourceLines(strings.SplitAfter(string(before), "\n")), strings.SplitAfter(string(fixed), "\n")
	keep := func(from, to int, lines []string) {
		touches := func(f finding) bool { return f.Line <= max(to, from+1) && max(f.EndLine, f.Line) > from }
		if touches(f) || !slices.ContainsFunc(all, touches) {
			edits = append(edits, diff.Edit{Start: old.offset(from+1, 1), End: old.offset(to+1, 1), Text: strings.Join(lines, "")})
		}
	}
	for _, s := range diff.Lines(old, now) {
		if s.End-s.Start != s.ReplEnd-s.ReplStart {
			keep(s.Start, s.End, now[s.ReplStart:s.ReplEnd])
			continue
		}
		for i := range s.End - s.Start {
			keep(s.Start+i, s.Start+i+1, now[s.ReplStart+i:][:1])
		}
	}
	return edits
}

// mirror lays out the project as the buffers would leave it, and returns the tool's folder there.
// The buffers, the files asked about and the settings above them are copies. All else is links.
func (r *request) mirror() (string, error) {
	top := filepath.Join(r.scratch, buffersDir)
	if err := os.RemoveAll(top); err != nil {
		return "", err
	}
	copied, folders := map[string]bool{}, map[string]bool{".": true}
	for _, name := range slices.AppendSeq(slices.Clone(r.files), maps.Keys(r.unsaved)) {
		if !filepath.IsLocal(name) {
			return "", fmt.Errorf("%s is not in the project", name)
		}
		copied[name] = true
		for dir := path.Dir(name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for dir := range folders {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			return "", err
		}
		entries, _ := os.ReadDir(r.abs(dir)) // a buffer's folder may be new
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			// A linter would resolve a link to its settings, and take their patterns to be about the real folder.
			copied[name] = copied[name] || !entry.IsDir() && r.tool.ReadsSettings(name)
			if copied[name] || folders[name] {
				continue
			}
			if err := os.Symlink(r.abs(name), filepath.Join(top, name)); err != nil {
				return "", err
			}
		}
	}
	for name := range copied {
		if !copied[name] || !r.exists(name) {
			continue
		}
		content, err := r.read(name)
		if err == nil {
			_, err = r.stage(path.Join(buffersDir, name), content)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(top, r.tool.Dir), nil
}
