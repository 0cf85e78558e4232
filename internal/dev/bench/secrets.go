package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/text/secret"
)

// masking times the masker on the corpus, beside a search for the words that most often mark a secret.
func (b *bench) masking() {
	dir, masker := need(b.corpus()), secret.New(filepath.Join(b.scratch, "empty"), nil)
	var texts []string
	for _, name := range need(filesIn(dir)) {
		texts = append(texts, read(dir, name))
	}
	b.race(5, side{name: "grep -Ei, four words", try: b.process(dir, 0, "grep", "-rEic", "password|secret|token|key", ".")},
		side{name: "mask secrets in 11.6 MB", try: call(func() {
			for _, text := range texts {
				masker.Mask(text)
			}
		})})
}

// secrets counts the lines of published code that masking changes. Each is taken for a false mask.
func (b *bench) secrets() error {
	corpus, err := b.corpus()
	if err != nil {
		return err
	}
	row, err := b.masks("the corpus", corpus)
	if err != nil {
		return err
	}
	rows := [][]string{row}
	// These deal in passwords and tokens, which the corpus hardly does.
	for _, t := range []tree{{"mongoose@8.9.2", "lib"}, {"pm2@5.4.3", "lib"}, {"ra-core@5.15.4", "src"}, {goLibrary, "net"}, {pythonLibrary, "."}} {
		dir, err := b.fetch(t)
		if err == nil {
			row, err = b.masks(t.from+", "+t.folder, dir)
		}
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	printTable([]string{"masked in published code", "files", "lines", "files with a mask", "lines with a mask", "MB a second"}, rows)
	return nil
}

func (b *bench) masks(name, dir string) ([]string, error) {
	names, err := filesIn(dir, ".js", ".ts", ".tsx", ".json", ".go", ".py")
	if err != nil {
		return nil, err
	}
	// Tests hold made-up passwords, which it is right to mask.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "_test.") || strings.Contains(name, ".spec.") })
	masker := secret.New(filepath.Join(b.scratch, "empty"), nil)
	var lines, maskedFiles, maskedLines, size int
	var took time.Duration
	for _, file := range names {
		src, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		started := time.Now()
		masked := masker.Mask(string(src))
		took, size = took+time.Since(started), size+len(src)
		if masked != string(src) {
			maskedFiles++
		}
		before := strings.Split(string(src), "\n")
		lines += len(before)
		for i, line := range strings.Split(masked, "\n") {
			if line == before[i] {
				continue
			}
			maskedLines++
			if b.misses {
				fmt.Printf("%s:%d: %.150s\n\t%.150s\n", file, i+1, strings.TrimSpace(before[i]), strings.TrimSpace(line))
			}
		}
	}
	row := []string{name}
	for _, n := range []int{len(names), lines, maskedFiles, maskedLines, int(float64(size) / 1e6 / took.Seconds())} {
		row = append(row, strconv.Itoa(n))
	}
	return row, nil
}
