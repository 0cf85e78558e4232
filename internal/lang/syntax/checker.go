package syntax

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/lang"
	"mechanic/internal/lang/parse"
	"mechanic/internal/task"
)

// Checker checks the files of one project, and parses only those that have changed.
// It is safe for concurrent use.
type Checker struct {
	root, cacheDir, sharedDir string
	cache                     func() *cache
	problems                  sync.Map // a knownProblem, by path
	interpreters              *parse.Interpreters
}

// NewChecker reads and starts nothing yet. cacheDir is the project's own, and sharedDir is for
// every project of the user's. It creates each when it first needs it.
func NewChecker(root, cacheDir, sharedDir string) *Checker {
	return &Checker{
		root: root, cacheDir: cacheDir, sharedDir: sharedDir, interpreters: parse.NewInterpreters(),
		cache: sync.OnceValue(func() *cache { return loadCache(cacheDir, maxLogSize) }),
	}
}

// StartOutsideProject keeps an untrusted project from choosing the Node and Python that run,
// as it could through a version manager's files. Call it before anything is checked.
func (c *Checker) StartOutsideProject() { c.interpreters.StartIn("/") }

// Close ends the interpreters that the checker started.
func (c *Checker) Close() { c.interpreters.Close() }

// Parse is Verdict, but returns nil if there is no verdict.
func (c *Checker) Parse(ctx context.Context, path string, src []byte) *Problem {
	problem, _ := c.Verdict(ctx, path, src)
	return problem
}

// Verdict judges src as Check would a changed file, with Node too. The error says why it cannot.
func (c *Checker) Verdict(ctx context.Context, path string, src []byte) (*Problem, error) {
	problem, err := c.parseWithNode(ctx, path, src, true)
	return refuseDeep(src, problem, err)
}

// parseWithNode also has Node compile JavaScript: all of it if thorough, else what shows signs of needing it.
func (c *Checker) parseWithNode(ctx context.Context, path string, src []byte, thorough bool) (*Problem, error) {
	return eachPart(path, src, func(l *lang.Language, code []byte) (*Problem, error) {
		problem, err := c.parseOnce(ctx, l, path, code)
		if err != nil || l.Loader != lang.JavaScript.Loader {
			return problem, err
		}
		f := l.File(path, WithLF(code))
		f.Interpreters = c.interpreters
		switch {
		case problem != nil && c.isUnmarkedFlow(path, f.Src, *problem):
			return nil, errFlowProject
		case problem == nil && (thorough || parse.NeedsNode(f.Src)):
			return parse.Node(ctx, f)
		}
		return problem, nil
	})
}

type knownProblem struct {
	language *lang.Language
	code     uint64
	Problem
}

// parseOnce is parseAs, but remembers a file's problem if it depends on the code alone. Every
// search goes through the broken files again, and a fix or a console makes many searches.
func (c *Checker) parseOnce(ctx context.Context, l *lang.Language, path string, code []byte) (*Problem, error) {
	last, _ := c.problems.Load(path)
	if known, ok := last.(knownProblem); ok && known.language == l && known.code == xxhash.Sum64(code) {
		return &known.Problem, nil
	}
	problem, err := parseAs(ctx, c.interpreters, l, path, code)
	if problem != nil && (l.Consults == "" || l.IsScript()) { // Node is asked only about a script that has passed.
		c.problems.Store(path, knownProblem{l, xxhash.Sum64(code), *problem})
	}
	return problem, err
}

// With up to fewFiles changed, each gets Node's verdict and is kept as a last good version.
// More than that is the first check of a large tree, which must be quick.
const fewFiles = 200

// A file is one path's progress through a check.
type file struct {
	path   string
	info   fileInfo
	before record
	state  state
	broken *Broken
	err    error
}

// Check judges paths, which are relative to the root. It passes over missing files.
func (c *Checker) Check(ctx context.Context, paths []string) (Report, error) {
	root, err := os.Open(c.root)
	if err != nil {
		return Report{}, fmt.Errorf("open the project: %w", err)
	}
	defer root.Close()
	run := check{Checker: c, dir: int(root.Fd()), started: time.Now()}

	files := make([]file, len(paths))
	inParallel(ctx, len(files), func(i int) { run.lookUp(&files[i], paths[i]) })
	var stale []*file
	for i := range files {
		if f := &files[i]; f.info.regular && f.state == unseen {
			stale = append(stale, f)
		}
	}
	run.parseAll(ctx, stale)
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	return reportOn(files), nil
}

// A check is one call of Check.
type check struct {
	*Checker
	dir     int
	started time.Time
	few     bool
	shared  *sharedVerdicts // nil if few
	stored  atomic.Int64    // last good versions
}

func (c *check) lookUp(f *file, path string) {
	l, mayBeScript := lang.Of(path), filepath.Ext(path) == ""
	if l == lang.None && !mayBeScript {
		f.path, f.state = path, exemptAs(parse.NotSource)
		return
	}
	f.path, f.before = path, c.cache().get(path)
	f.info, f.err = statAt(c.dir, path)
	switch {
	case f.err != nil, !f.info.regular:
	case l.Parse == nil && l.Scripts == nil && !mayBeScript:
		f.state = exemptAs(parse.NoParser)
	case mayBeScript && f.info.size > MaxSize: // a compiled program
		f.state = exemptAs(parse.NotSource)
	case f.info.stamp == f.before.stamp && f.before.state != recheck:
		f.state = f.before.state
	}
}

// ballastSize is address space that is never touched. Parsing makes much garbage and keeps
// none, so without it the collector would run every few files.
const ballastSize = 24 << 20

func (c *check) parseAll(ctx context.Context, stale []*file) {
	var ballast []byte
	c.few = len(stale) <= fewFiles
	if !c.few {
		ballast, c.shared = make([]byte, ballastSize), c.loadShared(ctx)
		// A console then sits idle, and should not hold that memory. A command has exited by then.
		defer time.AfterFunc(time.Second, debug.FreeOSMemory)
	}
	inParallel(ctx, len(stale), func(i int) { c.parseIfChanged(ctx, stale[i]) })
	runtime.KeepAlive(ballast)
	if !c.few && ctx.Err() == nil { // A parser that was cut short may have given a wrong verdict.
		c.shared.flush()
	}
	if len(stale) > 0 {
		c.cache().flush()
		c.pruneGood()
	}
}

func (c *check) parseIfChanged(ctx context.Context, f *file) {
	src, err := readAt(c.dir, f.path, f.info.size)
	if err != nil {
		f.err = err
		return
	}
	now := record{content: xxhash.Sum64(src), state: f.before.state}
	if c.started.Sub(f.info.changed) > settleTime {
		now.stamp = f.info.stamp
	}
	if now.content != f.before.content || now.state == recheck {
		edited := c.few || f.before.state != unseen
		now.state = c.shared.verdict(f.path, src, now.content, edited, func() state { return c.verdict(ctx, f, src, edited) })
		if now.state == parses && edited {
			c.keepGood(f.path, src, c.stored.Add(1) <= fewFiles)
		}
	}
	f.state = now.state
	if ctx.Err() == nil {
		c.cache().put(f.path, now)
	}
}

func (c *check) verdict(ctx context.Context, f *file, src []byte, thorough bool) state {
	if lang.IsBundle(f.path, src) {
		return exemptAs(parse.Generated)
	}
	problem, err := c.parseWithNode(ctx, f.path, src, thorough)
	switch why, isExempt := errors.AsType[parse.Exemption](err); {
	case isExempt:
		return exemptAs(why)
	case err != nil:
		f.err = err
		return recheck
	case problem != nil:
		f.broken = &Broken{f.path, *problem, string(task.HashOf(src)), f.info.modified}
		return recheck
	}
	return parses
}

// inParallel calls do for each index below n, on every core, until ctx ends.
func inParallel(ctx context.Context, n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(n) && ctx.Err() == nil; i = next.Add(1) - 1 {
				do(int(i))
			}
		})
	}
	workers.Wait()
}
