// Package source gathers the files of a contract, from the disk, from git or from a stored baseline:
// those that a node's `consumes` names, and those that they reach by $ref.
package source

import (
	"context"
	"maps"
	"slices"

	"mechanic/internal/config"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
)

// Reader reads a project's contracts. It keeps what it has parsed, and is for one goroutine at a time.
type Reader struct {
	root      string
	top       string // the git work tree around it, or else the root
	files     cache[func() *shape.File]
	contracts cache[parsed]
}

// NewReader returns the reader for a project's folder.
func NewReader(root string) *Reader { return &Reader{root: root, top: workTreeOf(root)} }

// Rotate forgets what has not been used since the call before last.
func (r *Reader) Rotate() {
	r.files.rotate()
	r.contracts.rotate()
}

// Now returns a node's contract as it is on the disk.
func (r *Reader) Now(ctx context.Context, n config.Node) *Version {
	var consumed []string
	for _, entry := range n.Consumes {
		found, err := r.onDisk(ctx, entry, n.Generates)
		if err != nil {
			return unreadable(entry, err.Error())
		}
		consumed = append(consumed, found...)
	}
	return r.gather(n, consumed, nil)
}

// At returns a node's contract as it is in a commit, or nil if none of it is there. What git lacks, such as an ignored file, is taken from the disk.
func (r *Reader) At(ctx context.Context, n config.Node, commit string) *Version {
	var consumed []string
	committed := false
	for _, entry := range n.Consumes {
		found := r.inCommit(ctx, commit, entry, n.Generates)
		committed = committed || found != nil
		if found == nil {
			found, _ = r.onDisk(ctx, entry, n.Generates) // Now reports a failure
		}
		consumed = append(consumed, found...)
	}
	if !committed {
		return nil
	}
	return r.gather(n, consumed, func(names []string) map[string][]byte { return r.readCommit(ctx, commit, names) })
}

// Stored returns the version that had some Content. A lone file may have been stored without
// those that it refers to: they are taken from HEAD, or else the disk, and then the Hash differs.
func (r *Reader) Stored(ctx context.Context, n config.Node, content []byte) *Version {
	consumed, stored, isBundle := filesIn(n, content)
	return r.gather(n, consumed, func(names []string) map[string][]byte {
		if _, has := stored[names[0]]; has || isBundle {
			return stored
		}
		return r.readCommit(ctx, "HEAD", names)
	})
}

// Files returns the files in a version's Content, by name.
func Files(n config.Node, content []byte) map[string][]byte {
	_, files, _ := filesIn(n, content)
	return files
}

func filesIn(n config.Node, content []byte) (consumed []string, files map[string][]byte, isBundle bool) {
	if consumed, files, isBundle = unpack(content); !isBundle {
		consumed, files = n.Consumes[:1], map[string][]byte{n.Consumes[0]: content}
	}
	return consumed, files, isBundle
}

func unreadable(file, why string) *Version {
	return &Version{problem: &shape.Problem{File: file, Problem: syntax.Problem{Message: why}}}
}

// gather reads some files and all that they refer to: from first, if it has them, and otherwise from the disk.
func (r *Reader) gather(n config.Node, consumed []string, first func(names []string) map[string][]byte) *Version {
	v := &Version{reader: r, name: n.Consumes.String(), contents: map[string][]byte{}, hashes: map[string]task.Hash{}}
	for wave, direct := consumed, true; len(wave) > 0; direct = false {
		var found map[string][]byte
		if first != nil {
			found = first(wave)
		}
		next := map[string]bool{}
		for _, name := range wave {
			if _, known := v.contents[name]; known {
				continue
			}
			content, err := r.read(name, found)
			switch named := slices.Contains(n.Consumes, name); {
			case err != nil:
				return unreadable(name, err.Error())
			case !direct:
				v.Referred = append(v.Referred, name)
			case content == nil && named:
				return unreadable(name, "the contract is missing")
			case shape.IsEmpty(content) && !named: // as a new migration is
				continue
			default:
				v.Consumed = append(v.Consumed, name)
			}
			v.contents[name], v.hashes[name] = content, task.HashOf(content)
			if shape.MayRefer(name, content) {
				for _, referred := range v.file(name).Refers {
					next[referred] = true
				}
			}
		}
		wave = slices.DeleteFunc(slices.Sorted(maps.Keys(next)), func(name string) bool { return v.hashes[name] != "" || !r.mayFollow(name) })
	}
	if len(v.Referred) == 0 && len(v.Consumed) == 1 && slices.Equal(v.Consumed, n.Consumes) {
		v.Content, v.Hash = v.contents[v.Consumed[0]], v.hashes[v.Consumed[0]]
	} else {
		v.Content = v.pack()
		v.Hash = task.HashOf(v.Content)
	}
	return v
}

// Known returns a version of a node's contract that was parsed lately, without reading it again.
func (r *Reader) Known(n config.Node, hash task.Hash) (_ *shape.Contract, known bool) {
	p, known := r.contracts.find(n.Consumes.String(), hash)
	return p.contract, known
}
