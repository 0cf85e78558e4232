// Command breaks seeds everyday breaks in real projects, and counts how many the rules put right.
// Each subfolder of -projects is one project in one language, whose type checker is found as mechanic finds it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	projects = flag.String("projects", "", "a folder of projects, which are copied and left as they are")
	only     = flag.String("only", "", "a comma list of the projects to take; all if empty")
	each     = flag.Int("each", 10, "breaks of each kind in each project")
	results  = flag.String("results", "", "a file of results, which is added to; a run goes on from where it stopped")
	misses   = flag.Bool("misses", false, "print each miss")
)

func main() {
	flag.Parse()
	if *projects == "" || *results == "" {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	done, err := load(*results)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(*projects)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(*results, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer out.Close()
	for _, entry := range entries {
		if !entry.IsDir() || *only != "" && !slices.Contains(strings.Split(*only, ","), entry.Name()) {
			continue
		}
		err := measureProject(ctx, filepath.Join(*projects, entry.Name()), done, func(t trial) error {
			done = append(done, t)
			return json.NewEncoder(out).Encode(t)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), err)
		}
	}
	report(os.Stdout, done)
	return nil
}

func load(file string) (done []trial, err error) {
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(content)) {
		var t trial
		if err := json.Unmarshal([]byte(line), &t); err != nil {
			return nil, fmt.Errorf("read %s: %w", file, err)
		}
		done = append(done, t)
	}
	return done, nil
}
