// Command locate measures how often the first prompt for a failing test holds the lines that the real fix changed.
// Each subfolder of -bugs is a project with its dependencies installed, in which only that bug's tests fail.
// Its fix is beside it: 7.patch for the folder 7. No model is needed, and the projects are left as they are.
// Rules are switched off, so that a bug which one of them would mend has a prompt too.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

type bench struct {
	bugs, only, binary, prompts string
	edits                       []string
}

func main() {
	var b bench
	flag.StringVar(&b.bugs, "bugs", "", "a `folder` of projects, each with a patch")
	flag.StringVar(&b.only, "only", "", "a comma list of the projects to take; all if empty")
	flag.StringVar(&b.binary, "binary", "bin/mechanic", "the mechanic to measure")
	flag.StringVar(&b.prompts, "prompts", "", "a `folder` to keep the prompts in")
	edits := flag.String("edits", "blocks,span", "the values of model.edits to measure")
	flag.Parse()
	if b.bugs == "" {
		flag.Usage()
		os.Exit(2)
	}
	b.edits = strings.Split(*edits, ",")
	if err := b.run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// tally counts the bugs whose prompt had every changed line, and any.
type tally struct{ bugs, every, some, bytes int }

func (b bench) run(ctx context.Context, out io.Writer) error {
	names, err := b.names()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "bug\tedits\tchanged lines shown\tbytes\tmissing")
	totals := make([]tally, len(b.edits))
	for _, name := range names {
		dir := filepath.Join(b.bugs, name)
		faults, err := faultsOf(ctx, dir, dir+".patch")
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for i, edits := range b.edits {
			prompt, err := b.firstPrompt(ctx, dir, edits)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			missing := missingFrom(codeIn(prompt, edits), faults)
			totals[i].add(len(faults), len(missing), len(prompt))
			fmt.Fprintf(table, "%s\t%s\t%d of %d\t%d\t%.80s\n", name, edits, len(faults)-len(missing), len(faults), len(prompt), strings.Join(missing, " "))
		}
	}
	fmt.Fprintln(table, "\nedits\tbugs\tevery line\tany line\tmean bytes")
	for i, t := range totals {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", b.edits[i], t.bugs, t.every, t.some, t.bytes/t.bugs)
	}
	return nil
}

func (t *tally) add(faults, missing, bytes int) {
	t.bugs, t.bytes = t.bugs+1, t.bytes+bytes
	if missing == 0 {
		t.every++
	}
	if missing < faults {
		t.some++
	}
}

func (b bench) names() (names []string, err error) {
	entries, err := os.ReadDir(b.bugs)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".patch"); ok && (b.only == "" || slices.Contains(strings.Split(b.only, ","), name)) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New(b.bugs + " has no patch to take")
	}
	return names, nil
}
