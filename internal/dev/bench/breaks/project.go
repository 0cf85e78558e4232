package main

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// files holds contents by path. As a change, a nil content deletes a file.
type files = analysis.Buffers

func merged(base, change files) files {
	all := files{}
	maps.Copy(all, base)
	maps.Copy(all, change)
	return all
}

func existing(all files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return all[name] == nil })
}

// project is a scratch copy, with its type checker running.
type project struct {
	analysis.Analyzer
	root     string
	tool     toolchain.Tool
	original files // the source files
	others   []string
	old      []diagnostic.Diagnostic
}

func open(ctx context.Context, dir, scratch string) (*project, error) {
	if err := os.CopyFS(scratch, os.DirFS(dir)); err != nil {
		return nil, err
	}
	found := toolchain.In(scratch)
	err := fs.WalkDir(os.DirFS(scratch), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"node_modules", "testdata", ".venv", ".git"}, entry.Name()) {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			found.Files = append(found.Files, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	tools := found.Tools(toolchain.Types)
	if len(tools) == 0 || tools[0].Missing != "" {
		return nil, errors.New("it has no type checker installed")
	}
	p := &project{root: scratch, tool: tools[0], original: files{}}
	for _, name := range found.Files {
		if p.tool.Covers(name) {
			p.original[name] = p.read(name)
		} else {
			p.others = append(p.others, name)
		}
	}
	if err := p.start(ctx); err != nil {
		return nil, err
	}
	if p.old, err = p.diagnose(ctx, existing(p.original), nil); err != nil {
		p.Close()
	}
	return p, err
}

func (p *project) start(ctx context.Context) (err error) {
	p.Analyzer, err = analysis.Protocols[p.tool.Protocol](ctx, p.root, p.tool)
	return err
}

func (p *project) read(name string) []byte {
	content, _ := os.ReadFile(filepath.Join(p.root, name))
	return content
}

func (p *project) write(change files) (err error) {
	for name, content := range change {
		file := filepath.Join(p.root, name)
		if content != nil {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
			continue
		}
		err = errors.Join(err, os.Remove(file))
		for os.Remove(filepath.Dir(file)) == nil { // only if it is empty
			file = filepath.Dir(file)
		}
	}
	p.Changed(slices.Collect(maps.Keys(change)))
	return err
}

func (p *project) diagnose(ctx context.Context, names []string, unsaved analysis.Buffers) ([]diagnostic.Diagnostic, error) {
	all, err := p.Diagnose(ctx, names, unsaved)
	for i, d := range all {
		all[i].Tool, all[i].ID = p.tool.Name, diagnostic.ID(d.File, d.Code, strings.SplitN(d.Message, "\n", 2)[0])
	}
	return all, err
}

func (p *project) fixes(ctx context.Context, d diagnostic.Diagnostic, unsaved analysis.Buffers) ([]analysis.Fix, error) {
	if fixer, ok := p.Analyzer.(analysis.Fixer); ok {
		return fixer.Fixes(ctx, d, unsaved)
	}
	return nil, nil
}
