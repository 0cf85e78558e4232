// Bench puts real fixes to `mechanic issue`, with no gates in the config, and reports how far each one gets.
// Unless -model names a server, a stand-in replies with the real test and the real fix, so a miss is mechanic's.
//
//	go run ./internal/dev/bench/issues -bin BIN [-only NAME,...] [-model ENDPOINT] [-out DIR] FOLDER
//
// Each folder in FOLDER is a case. Its issue.md is the text, and its case.json is like this:
//
//	{"repo": "../clones/shop", "fix": "1a2b3c4", "title": "The total is wrong", "labels": ["bug"], "test": "npm ci && npm test"}
//
// repo is a local git repository, and test runs the fix's own tests in a fresh checkout, outside any sandbox.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

type options struct{ bin, only, model, out string }

func main() {
	var opts options
	flag.StringVar(&opts.bin, "bin", "mechanic", "the binary to measure")
	flag.StringVar(&opts.only, "only", "", "a comma list of the cases to run")
	flag.StringVar(&opts.model, "model", "", "a model server's endpoint, in place of the stand-in")
	flag.StringVar(&opts.out, "out", filepath.Join(os.TempDir(), "mechanic-issues-bench"), "the folder for results; a case that has one there is not run again")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "name one folder of cases, after the flags")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts, flag.Arg(0))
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
	var badBin, badOut error
	opts.bin, badBin = filepath.Abs(bin)
	opts.out, badOut = filepath.Abs(opts.out)
	cases, err := readCases(folder, strings.FieldsFunc(opts.only, func(c rune) bool { return c == ',' }))
	if err = cmp.Or(err, badBin, badOut); err != nil {
		return err
	}
	var results []result
	var failures []error
	for _, c := range cases {
		r, err := resultOf(ctx, opts, c)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s was not measured: %w", c.name, err))
			continue
		}
		r.write(os.Stdout, c.name)
		results = append(results, r)
	}
	writeTotals(os.Stdout, results)
	return errors.Join(failures...)
}

// resultOf returns a case's saved result, or runs the case and saves one.
func resultOf(ctx context.Context, opts options, c fixCase) (r result, err error) {
	dir := filepath.Join(opts.out, c.name)
	file := filepath.Join(dir, "result.json")
	if saved, err := os.ReadFile(file); err == nil {
		return r, json.Unmarshal(saved, &r)
	}
	if r, err = (&trial{options: opts, fixCase: c, dir: dir}).run(ctx); err != nil {
		return r, err
	}
	return r, writeJSON(file, r)
}

func writeJSON(file string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, append(data, '\n'), 0o644)
}
