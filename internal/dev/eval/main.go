// Command eval measures the way from a break to a verified fix, for mechanic and
// for its peers, with the same cases, model, verify command and attempts. It
// downloads packages and aider into the user's cache folder. docs/performance.md
// has the method.
//
//	LLM_ENDPOINT=… go run ./internal/dev/eval [flags]
//
// With -humanevalfix it takes failing tests from a copy of HumanEvalFix instead.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"mechanic/internal/text/diff"
)

type eval struct {
	model
	binary, aider         string
	cases, cache, scratch string
	results, projects     string
	humanEvalFix          string
	toolchainEnv          []string

	set, only, tools      string
	attempts, perLanguage int
	shard, shards         int
	limit                 time.Duration
	check                 bool
}

func main() {
	e := eval{model: model{name: cmp.Or(os.Getenv("LLM_MODEL"), "default"), key: os.Getenv("LLM_API_KEY")}}
	flag.StringVar(&e.root, "endpoint", os.Getenv("LLM_ENDPOINT"), "a server with OpenAI's chat route; LLM_MODEL and LLM_API_KEY go with it")
	flag.IntVar(&e.context, "context", 32768, "the server's context, in tokens")
	flag.IntVar(&e.maxTokens, "max-tokens", 16384, "the longest reply that any tool gets")
	flag.DurationVar(&e.limit, "limit", 15*time.Minute, "the time that a tool gets for a case")
	flag.IntVar(&e.attempts, "attempts", 2, "the attempts that a tool gets at a case")
	flag.StringVar(&e.set, "set", "held-out", "which cases: "+strings.Join(sets, ", ")+" or all")
	flag.StringVar(&e.only, "only", "", "a regular expression for the cases to run, as kind/name")
	flag.StringVar(&e.tools, "tools", "mechanic,no-rules,aider-whole", "the tools to run; also no-model, aider-diff and whole-file")
	flag.BoolVar(&e.check, "check", false, "only check that every case fails as broken and passes with its fix")
	flag.StringVar(&e.results, "results", "", "a folder for each run's figures, prompts and replies; a run that is there is not repeated")
	flag.StringVar(&e.binary, "binary", "bin/mechanic", "the mechanic to measure")
	flag.StringVar(&e.cases, "cases", "testdata/eval", "the folder of cases")
	flag.StringVar(&e.humanEvalFix, "humanevalfix", "", "take the cases from HumanEvalFix's js.jsonl, python.jsonl and go.jsonl in this `folder`; the defaults become 150 s, any number of attempts, and mechanic,aider-whole")
	flag.IntVar(&e.perLanguage, "per-language", heldOutALanguage, "how many tasks a language HumanEvalFix's tuning set has")
	flag.StringVar(&e.projects, "projects", "", "only write each case's project into this `folder`")
	flag.Func("shard", "run one `part/parts` of the cases, such as 1/2, so that servers can share a set", func(value string) error {
		if _, err := fmt.Sscanf(value, "%d/%d", &e.shard, &e.shards); err != nil || e.shard < 1 || e.shard > e.shards {
			return errors.New("write it like 1/2")
		}
		return nil
	})
	flag.Parse()
	if e.humanEvalFix != "" {
		e.limit, e.attempts, e.tools = humanEvalFixLimit, math.MaxInt, "mechanic,aider-whole"
		flag.Parse() // again, for what was asked for to win
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := e.run(ctx, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func (e *eval) run(ctx context.Context, out io.Writer) error {
	contestants, err := e.prepare(ctx)
	defer os.RemoveAll(e.scratch)
	if err != nil {
		return err
	}
	cases, err := e.chosenCases(ctx)
	if err != nil {
		return err
	}
	if e.projects != "" {
		return e.export(ctx, cases)
	}
	var results []result
	for _, c := range cases {
		reference, err := e.reference(ctx, c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		if err := e.keep(c.Name+".reference", reference); err != nil {
			return err
		}
		for _, t := range contestants {
			r, err := e.trial(ctx, c, t, reference)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", t.name, c.Name, err)
			}
			fmt.Fprintln(os.Stderr, r)
			results = append(results, r)
		}
	}
	if e.check {
		fmt.Fprintf(out, "%d cases fail as broken and pass with their fix\n", len(cases))
		return nil
	}
	e.describe(out, len(cases), results)
	if e.humanEvalFix != "" {
		report(out, exerciseTable, results)
	} else {
		report(out, caseTable, results)
	}
	return nil
}

func (e *eval) chosenCases(ctx context.Context) ([]testCase, error) {
	if e.set != "all" && !slices.Contains(sets, e.set) {
		return nil, fmt.Errorf("no set %q: choose %s or all", e.set, strings.Join(sets, ", "))
	}
	only, err := regexp.Compile(e.only)
	if err != nil {
		return nil, fmt.Errorf("-only: %w", err)
	}
	var cases []testCase
	if e.humanEvalFix != "" {
		cases, err = e.drawCases(ctx)
	} else {
		cases, err = loadCases(e.cases)
	}
	cases = slices.DeleteFunc(cases, func(c testCase) bool {
		return e.set != "all" && e.set != c.set || !only.MatchString(c.kind+"/"+c.Name)
	})
	if e.shards > 0 {
		var part []testCase
		for i := e.shard - 1; i < len(cases); i += e.shards {
			part = append(part, cases[i])
		}
		cases = part
	}
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("no case in the %s set matches %q", e.set, e.only)
	}
	return cases, err
}

// prepare makes the folders, and returns the tools to run, installed.
func (e *eval) prepare(ctx context.Context) (chosen []tool, err error) {
	if e.cache, err = os.UserCacheDir(); err != nil {
		return nil, err
	}
	e.cache = filepath.Join(e.cache, "mechanic-eval")
	if e.scratch, err = os.MkdirTemp("", "eval"); err != nil || e.check || e.projects != "" {
		return nil, err
	}
	if e.root == "" && e.tools != noModel {
		return nil, errors.New("no model is named: set LLM_ENDPOINT to its server")
	}
	e.root = rootOf(e.root)
	for name := range strings.SplitSeq(e.tools, ",") {
		i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no tool %q: -help lists them", name)
		}
		chosen = append(chosen, tools[i])
	}
	e.binary, err = filepath.Abs(e.binary)
	if err == nil && strings.Contains(e.tools, "aider") {
		e.aider, err = e.installAider(ctx)
	}
	return chosen, err
}

// trial runs one tool on a fresh copy of one case.
func (e *eval) trial(ctx context.Context, c testCase, t tool, reference string) (r result, err error) {
	if r, done := e.recall(c.Name + "." + t.name); done {
		return r, nil
	}
	s, err := e.setUp(ctx, c)
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(s.home)
	before, err := s.files()
	if err != nil {
		return r, err
	}
	p := &proxy{model: &e.model}
	p.start()
	r = result{Case: c.Name, Kind: c.kind, Tool: t.name, Verdict: untouched}

	s.verifyTime() // that of setting up
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	left := sync.OnceValue(func() string { return s.read(s.File) })
	// The file is read first, so that what a tool does on being stopped does not count for an exercise.
	timer := time.AfterFunc(e.limit, func() { left(); cancel() })
	started := time.Now()
	err = t.run(e, limited, s, p)
	timer.Stop()
	r.Wall, r.Verify = time.Since(started), s.verifyTime()
	r.TimedOut = limited.Err() != nil
	if r.TimedOut {
		err = ctx.Err()
	}
	p.finish(ctx)
	if r.TimedOut && err == nil {
		err = e.drain(ctx, p.last)
	}
	r.spending, r.Strays = p.spent(), p.strays

	after, errFiles := s.files()
	if err := errors.Join(err, p.trouble, errFiles); err != nil {
		return r, err
	}
	source := after[c.File]
	switch {
	case c.exercise != nil:
		source = left()
		if r.Verdict, err = e.judgeExercise(ctx, s, source); err != nil {
			return r, err
		}
	case !maps.Equal(before, after):
		r.Verdict = s.judge(ctx, reference)
	case t.name == noModel:
		r.Verdict = e.judgeOffer(ctx, s, reference)
	}
	p.note("left on disk", diff.Unified([]diff.File{{Path: c.File, Before: []byte(s.broken), After: []byte(source)}}))
	return r, e.keep(c.Name+"."+t.name, encode(r)+"\n"+p.transcript.String())
}

func (e *eval) describe(out io.Writer, cases int, results []result) {
	fmt.Fprintf(out, "Model %s, with a context of %d and at most %d tokens a reply.\n", e.name, e.context, e.maxTokens)
	origin, attempts := "model-written cases", fmt.Sprint(e.attempts)
	if e.humanEvalFix != "" {
		origin = "tasks of HumanEvalFix"
	}
	if e.attempts == math.MaxInt {
		attempts = "any number of"
	}
	fmt.Fprintf(out, "%d %s (%s), %s attempts and %s each, on %s/%s with %d cores.\n",
		cases, origin, e.set, attempts, e.limit, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if e.estimated {
		fmt.Fprintln(out, "The server has no /tokenize, so tokens that it did not report are reckoned at three bytes each.")
	}
	if slices.ContainsFunc(results, func(r result) bool { return r.Strays > 0 }) {
		fmt.Fprintln(out, "A tool tried to call another host, and was refused.")
	}
}
