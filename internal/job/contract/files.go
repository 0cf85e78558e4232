package contract

import (
	"os"
	"slices"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

type contractFiles struct{ consumed, referred []string }

// newestFile returns the file of a group's contract that was saved last, or nil.
func (j *Job) newestFile(g *group) (newest os.FileInfo) {
	files := g.files.Load()
	if files == nil {
		return nil
	}
	for _, name := range slices.Concat(files.consumed, files.referred) {
		if info, err := os.Stat(pathname.Abs(j.cfg.Root, name)); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest = info
		}
	}
	return newest
}

// Watched lists paths and globs for all the contracts' files, and for those that would be. Any goroutine may call it.
func (j *Job) Watched() []string { return slices.Concat(j.watched()) }

// Touches reports whether any of some paths is, or would be, part of a contract. Any goroutine may call it.
func (j *Job) Touches(paths []string) bool {
	consumed, referred := j.watched()
	slices.Sort(referred)
	return slices.ContainsFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(referred, path)
		return found || config.Paths(consumed).Match(path)
	})
}

// watched names files as the watcher does.
func (j *Job) watched() (consumed, referred []string) {
	for _, g := range j.groups {
		for _, entry := range g.nodes[0].Consumes {
			consumed = append(consumed, pathname.Rel(j.cfg.Root, entry), pathname.Rel(j.cfg.Root, files.PatternOf(j.cfg.Root, entry)))
		}
		if known := g.files.Load(); known != nil {
			for _, name := range known.referred {
				referred = append(referred, pathname.Rel(j.cfg.Root, name))
			}
		}
	}
	return slices.Compact(consumed), referred
}
