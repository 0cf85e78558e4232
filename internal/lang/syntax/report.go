package syntax

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"mechanic/internal/lang/parse"
)

// Report is the outcome of a check. Its lists are in the order of the paths given.
type Report struct {
	Broken  []Broken
	Skipped []Skipped
	Checked int      // files with a verdict, broken or not
	Other   []string // files that are not source code
}

// Broken is a file that does not parse.
type Broken struct {
	Path string
	Problem
	Hash     string // SHA-256 of the content, in hex
	Modified time.Time
}

// Skipped is a source file with no verdict, or a folder that could not be read.
type Skipped struct {
	Path, Reason string
	// Expected sets a template, say, apart from a file that should have had a verdict.
	Expected bool
}

// Summarize gives one line for each reason, since hundreds of files may share it.
func Summarize(skipped []Skipped) (lines []string) {
	const named = 3
	var reasons []string
	paths := map[string][]string{}
	for _, s := range skipped {
		if paths[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		paths[s.Reason] = append(paths[s.Reason], s.Path)
	}
	for _, reason := range reasons {
		all := paths[reason]
		names := strings.Join(all[:min(len(all), named)], ", ")
		if len(all) > named {
			names += fmt.Sprintf(" and %d more", len(all)-named)
		}
		lines = append(lines, fmt.Sprintf("skipped %s: %s", names, reason))
	}
	return lines
}

func reportOn(files []file) (r Report) {
	for i := range files {
		switch f := &files[i]; {
		case errors.Is(f.err, fs.ErrNotExist), errors.Is(f.err, syscall.ENOTDIR):
		case f.err != nil:
			r.Skipped = append(r.Skipped, Skipped{f.path, f.err.Error(), errors.Is(f.err, errFlowProject)})
		case f.state == exemptAs(parse.NotSource):
			r.Other = append(r.Other, f.path)
		case f.state > exempt:
			r.Skipped = append(r.Skipped, Skipped{f.path, parse.Exemption(f.state - exempt).Error(), true})
		case f.broken != nil:
			r.Broken = append(r.Broken, *f.broken)
			r.Checked++
		case f.state == parses:
			r.Checked++
		}
	}
	return r
}
