// Bench puts labelled suggestions to one run of `mechanic improve --yes`, and reports where each ends. A stand-in model
// gives them and two stand-in reviewers approve everything, so only the gates are measured.
//
//	go run ./internal/dev/bench/improve -bin BIN [-gates JSON] [-out DIR] PROJECT FOLDER
//
// PROJECT is a git clone, of which only HEAD is read. Each .txt file in FOLDER is a suggestion:
//
//	label: good
//	pass: efficiency
//	file: src/cart.js
//	function: Cart.total
//	reason: it sums twice
//
//	the edit, as a model would write it
//
// The label is good or wrong. "line: 12" may stand for the function, and is how to name a passage of Liquid.
// With "group: yes", it answers the question about the duplicates that the function is among.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

type options struct{ bin, gates, out, project string }

func main() {
	var opts options
	flag.StringVar(&opts.bin, "bin", "mechanic", "the binary to measure")
	flag.StringVar(&opts.gates, "gates", "{}", "the value of gates in the config")
	flag.StringVar(&opts.out, "out", filepath.Join(os.TempDir(), "mechanic-improve-bench"), "the folder in which the run gets a new one of its own")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "name a project and a folder of suggestions, after the flags")
		os.Exit(2)
	}
	opts.project = flag.Arg(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts, flag.Arg(1))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options, folder string) error {
	bin, err := exec.LookPath(opts.bin)
	if err != nil {
		return err
	}
	var badBin, badOut, badProject error
	opts.bin, badBin = filepath.Abs(bin)
	opts.out, badOut = filepath.Abs(opts.out)
	opts.project, badProject = filepath.Abs(opts.project)
	if err := cmp.Or(badBin, badOut, badProject); err != nil {
		return err
	}
	t := &trial{options: opts}
	if err := t.stage(ctx); err != nil {
		return err
	}
	suggestions, err := readSuggestions(folder, t.path("clone"))
	if err != nil {
		return err
	}
	rec, err := t.run(ctx, suggestions)
	if err != nil {
		return err
	}
	writeReport(os.Stdout, suggestions, rec)
	fmt.Printf("\nThe run: %s. Its record, its questions and its origin are in %s\n", rec.run.Reason, t.dir)
	return nil
}
