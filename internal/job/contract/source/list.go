package source

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/config"
	"mechanic/internal/job/contract/shape"
	"mechanic/internal/job/contract/shape/schema"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// onDisk lists the files of an entry in `consumes`.
func (r *Reader) onDisk(ctx context.Context, entry string, generated config.Paths) ([]string, error) {
	pattern := files.PatternOf(r.root, entry)
	base, glob := files.SplitGlob(r.root, pattern)
	if !files.IsGlob(glob) {
		return []string{entry}, nil
	}
	found, err := files.Glob(r.root, []string{pattern})
	if err != nil {
		return nil, err
	}
	// Git ignores a generator's copy of the schema. But it may ignore all of a contract that is itself generated.
	if kept := (files.Set{Root: r.root}).Keep(ctx, found); kept != nil {
		found = kept
	}
	if found = contractFiles(found, pathname.Rel(r.root, base), pattern, generated); len(found) == 0 {
		return nil, errors.New("the contract is missing: it has no files")
	}
	return found, nil
}

// besideContracts are the files that tools keep beside a contract, and that are no part of it.
var besideContracts = strings.Fields(`**/.* **/.*/** **/node_modules/** **/*.{md,txt,lock,toml,sum} **/{README,LICENSE,Makefile} **/*~
	**/buf.{yaml,*.yaml} **/{sqlc,codegen,redocly}.{json,yaml,yml} **/{package,package-lock,tsconfig,openapitools}.json
	**/meta/_journal.json **/{snapshot,*_snapshot}.json`)

// contractFiles picks the contract from the files that a pattern matches under a folder, and puts them in order.
func contractFiles(names []string, folder, pattern string, generated config.Paths) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return generated.Match(name) || schema.IsDownMigration(name) })
	if strings.HasSuffix(pattern, "*") { // it does not say which kind of file it means
		names = slices.DeleteFunc(names, func(name string) bool {
			inside := strings.TrimPrefix(name, folder+"/")
			return slices.ContainsFunc(besideContracts, func(p string) bool { return doublestar.MatchUnvalidated(p, inside) })
		})
		if slices.ContainsFunc(names, shape.Knows) {
			// Prisma's migrations only repeat its schema.
			prisma := slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".prisma" })
			names = slices.DeleteFunc(names, func(name string) bool { return !shape.Knows(name) || prisma && path.Base(name) == "migration.sql" })
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(path.Base(name), ".") && !strings.HasPrefix(path.Base(pattern), ".")
	})
	schema.InOrder(names)
	return names
}

// read returns a file from those found elsewhere, or else from the disk. It returns nil if there is none.
func (r *Reader) read(name string, found map[string][]byte) ([]byte, error) {
	if content, has := found[name]; has {
		return content, nil
	}
	return tree.ReadFile(pathname.Abs(r.root, name))
}

// workTreeOf returns the top of the git work tree that a folder is in, or else the folder.
func workTreeOf(root string) string {
	for dir := range pathname.FoldersAbove(filepath.Join(root, ".git")) {
		if tree.Dir(dir).Exists(".git") {
			return dir
		}
	}
	return root
}

// inWorkTree returns a file's real path from the top of the work tree, if it is in it.
func (r *Reader) inWorkTree(name string) (real string, inside bool) {
	real, err := tree.Dir(r.top).Resolve(pathname.Rel(r.top, pathname.Abs(r.root, name)))
	return real, err == nil
}

// mayFollow keeps a $ref from bringing some other file on this computer into a diff or a prompt.
func (r *Reader) mayFollow(name string) bool {
	_, inside := r.inWorkTree(name)
	return inside
}
