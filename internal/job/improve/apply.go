package improve

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang"
	"mechanic/internal/lang/outline"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
)

var errNothing = errors.New("it suggests no change")

// reader returns a file of the base, or nil if there is none.
type reader func(path string) ([]byte, error)

// apply makes the edit in a reply. The unit's own lines are searched first,
// since the lines that it quotes may well occur elsewhere too.
func (j *Job) apply(u unit, said string, read reader) (files []diff.File, err error) {
	a := readAnswer(said)
	if a.Original != "" && a.Original == a.Improved {
		return nil, errNothing
	}
	if !u.isGroup() {
		files, err = j.applyWithin(u.sites[0], a.blocks)
	}
	if u.isGroup() || err != nil {
		for _, around := range []int{0, contextLines} {
			if files, err = reply.Apply(a.blocks, j.targetOf(u, around, read)); err == nil {
				break
			}
		}
	}
	// A small model, which names no pass, often answers with the same code in its own style.
	if err == nil && (len(files) == 0 || a.Pass == "" && edit.OnlyRestyles(files)) || errors.Is(err, reply.ErrUnchanged) {
		return nil, errNothing
	}
	return files, err
}

// applyWithin makes an edit that keeps to a function's lines, which works even if the file has them twice.
func (j *Job) applyWithin(at site, blocks string) ([]diff.File, error) {
	span := at.lines(0)
	changed, err := reply.Apply(blocks, reply.Target{
		Span:     &reply.Span{Path: at.path, To: at.LastLine - at.Line + 1},
		Editable: []string{at.path}, Unmask: j.Masker.Unmask, Exists: func(string) bool { return true },
		Open: func(path string) ([]byte, error) {
			if path != at.path {
				return nil, errors.New("it is another file")
			}
			return at.content[span.Start:span.End], nil
		},
	})
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	return []diff.File{{Path: at.path, Before: at.content, After: slices.Concat(at.content[:span.Start], changed[0].After, at.content[span.End:])}}, nil
}

// targetOf lets a reply change or create any file that a run would scan. Of several matches, it means the one near the unit.
func (j *Job) targetOf(u unit, around int, read reader) reply.Target {
	first := u.sites[0]
	target := reply.Target{Editable: u.paths(), Main: first.path, Unmask: j.Masker.Unmask, Shown: map[string][]string{}}
	for _, at := range u.sites {
		target.Shown[at.path] = append(target.Shown[at.path], at.lines(around).In(at.content))
	}
	if !u.isGroup() {
		target.Span = &reply.Span{Path: first.path, From: first.Line - 1, To: first.LastLine}
	}
	target.Open = func(path string) ([]byte, error) {
		if first.isPassage() && path == first.path {
			return first.content, nil
		}
		if _, outlined := outline.Dialect(path); !fs.ValidPath(path) || !outlined || !lang.Related(path, first.path) || !j.isSource(path) {
			return nil, fmt.Errorf("%s may not be edited", path)
		}
		content, err := read(path)
		if err == nil && lang.IsGenerated(path, content) {
			return nil, fmt.Errorf("%s is generated, and may not be edited", path)
		}
		return content, err
	}
	target.Exists = func(path string) bool {
		content, _ := target.Open(path)
		return content != nil
	}
	return target
}

// unitOf finds a suggestion's functions again.
func (j *Job) unitOf(s suggestion, read reader) (unit, error) {
	u := unit{id: s.ID}
	for _, f := range s.functions() {
		content, err := read(f.File)
		if err != nil {
			return u, err
		}
		at, ok := j.find(f.File, content, f.Name)
		if !ok {
			return u, fmt.Errorf("%s is gone", f)
		}
		u.sites = append(u.sites, at)
	}
	return u, nil
}

// editOf makes a suggestion's edit.
func (j *Job) editOf(s suggestion, read reader) ([]diff.File, error) {
	u, err := j.unitOf(s, read)
	if err != nil {
		return nil, err
	}
	return j.apply(u, s.Reply, read)
}
