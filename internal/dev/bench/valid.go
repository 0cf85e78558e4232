package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"mechanic/internal/lang/syntax"
)

// validTrees are published code, so a finding in one is taken for a false alarm.
var validTrees = []struct {
	kind string
	tree
}{
	{"React", blockEditor},
	{"React", components},
	{"React", reactAdmin},
	{"Vue", tree{"element-ui@2.15.14", "."}},
	{"Vue", tree{"vuetify@2.7.2", "src"}},
	{"Flow", tree{"react-native@0.76.5", "."}},
	{"Flow", tree{"vue@2.6.14", "src"}},
	{"declarations", tree{"@types/node@22.10.2", "."}},
	{"Go", tree{goLibrary, "."}},
	{"Python", tree{pythonLibrary, "."}},
}

func (b *bench) valid() error {
	local, err := b.localFindings()
	if err != nil {
		return err
	}
	corpus, err := b.corpus()
	if err != nil {
		return err
	}
	row, err := b.findings("JS, TS", "the corpus", corpus)
	if err != nil {
		return err
	}
	rows := [][]string{row}
	for _, v := range validTrees {
		dir, err := b.fetch(v.tree)
		if err == nil {
			row, err = b.findings(v.kind, v.from, dir)
		}
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	printTable([]string{"valid code", "tree", "checked", "skipped", "findings (target 0)"}, append(rows, local...))
	return nil
}

// localFindings checks each folder in the one that -trees names.
func (b *bench) localFindings() (rows [][]string, err error) {
	if b.trees == "" {
		fmt.Println("No Helm charts are checked. To add them or other code, name a folder of checkouts with -trees.")
		return nil, nil
	}
	entries, err := os.ReadDir(b.trees)
	if err != nil {
		return nil, fmt.Errorf("-trees: %w", err)
	}
	for _, entry := range entries {
		dir, err := filepath.Abs(filepath.Join(b.trees, entry.Name()))
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			continue
		}
		row, err := b.findings("local", entry.Name(), dir)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return nil, fmt.Errorf("-trees: %s holds no folder; put each checkout in a folder of its own", b.trees)
	}
	return rows, nil
}

// findings checks dir in small batches, so that Node judges every JS file as it would after an edit.
func (b *bench) findings(kind, name, dir string) ([]string, error) {
	names, err := filesIn(dir)
	if err != nil {
		return nil, err
	}
	checker := syntax.NewChecker(dir, filepath.Join(b.stateDir(), "syntax"), b.stateDir())
	defer checker.Close()
	var checked, skipped, broken int
	for batch := range slices.Chunk(names, 100) {
		report, err := checker.Check(context.Background(), batch)
		if err != nil {
			return nil, err
		}
		for _, f := range report.Broken {
			fmt.Printf("%s: %s:%v\n", name, f.Path, f.Problem)
		}
		checked, skipped, broken = checked+report.Checked, skipped+len(report.Skipped), broken+len(report.Broken)
	}
	row := []string{kind, name}
	for _, n := range []int{checked, skipped, broken} {
		row = append(row, strconv.Itoa(n))
	}
	return row, nil
}
