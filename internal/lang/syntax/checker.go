package syntax

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Report is the outcome of a check. Its lists are in the order of the paths given.
type Report struct {
	Broken  []Broken
	Skipped []Skipped
	Checked int      // files with a verdict, broken or not
	Other   []string // files that are not source code
}

// Broken is a file that does not parse.
type Broken struct {
	Path string
	Problem
	Hash     string // SHA-256 of the content, in hex
	Modified time.Time
}

// Checker checks the files of one project, and parses only those that have changed.
// It is safe for concurrent use.
type Checker struct {
	root, cacheDir string
	cache          func() *cache
	node, python   *interpreter
}

// NewChecker reads and starts nothing yet. It creates cacheDir when it first needs it.
func NewChecker(root, cacheDir string) *Checker {
	return &Checker{
		root: root, cacheDir: cacheDir, node: newNode(), python: newPython(),
		cache: sync.OnceValue(func() *cache { return loadCache(cacheDir) }),
	}
}

// KeepOut starts Node and Python outside the project. A version manager's shim runs
// whichever program the folder's own files name. Call it before anything is checked.
func (c *Checker) KeepOut() { c.node.dir, c.python.dir = "/", "/" }

// Close ends the interpreters that the checker started.
func (c *Checker) Close() {
	c.node.close()
	c.python.close()
}

// Parse is Verdict for a caller to whom no verdict is no problem.
func (c *Checker) Parse(ctx context.Context, path string, src []byte) *Problem {
	problem, _ := c.Verdict(ctx, path, src)
	return problem
}

// Verdict judges src as Check would a changed file, with Node too. The error says why it cannot.
func (c *Checker) Verdict(ctx context.Context, path string, src []byte) (*Problem, error) {
	problem, err := c.judge(ctx, path, src, true)
	return refusal(src, problem, err)
}

func (c *Checker) judge(ctx context.Context, path string, src []byte, thorough bool) (*Problem, error) {
	problem, err := judge(ctx, c.python, path, src)
	src = WithLF(src)
	if problem != nil && c.isUnmarkedFlow(path, src, *problem) {
		return nil, errFlowProject
	}
	if problem != nil || err != nil || languageIn(path, src) != javaScript || !thorough && !isDoubtful(src) {
		return problem, err
	}
	return askNode(ctx, c.node, src)
}

// fewFiles parts a person's edits, or a small project, from a first look at a large tree.
// Up to this many files all get Node's verdict, and all are kept as last good versions.
const fewFiles = 200

// A file is one path's progress through a check.
type file struct {
	path   string
	info   fileInfo
	before entry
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
	run.examineAll(ctx, stale)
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
	stored  atomic.Int64 // last good versions
}

func (c *check) lookUp(f *file, path string) {
	lang := languageOf(path)
	if lang == unknown {
		f.path, f.state = path, exempt+state(notSource)
		return
	}
	f.path, f.before = path, c.cache().get(path)
	switch f.info, f.err = statAt(c.dir, path); {
	case f.err != nil, !f.info.regular:
	case lang == unparsed:
		f.state = exempt + state(noParser)
	case lang == byShebang && f.info.size > MaxSize: // a compiled program
		f.state = exempt + state(notSource)
	case f.info.stamp == f.before.stamp && f.before.state != recheck:
		f.state = f.before.state
	}
}

// ballastSize is address space that is never touched. Parsing makes much garbage and keeps
// none, so without it the collector would run every few files.
const ballastSize = 24 << 20

func (c *check) examineAll(ctx context.Context, stale []*file) {
	var ballast []byte
	if c.few = len(stale) <= fewFiles; !c.few {
		ballast = make([]byte, ballastSize)
		// A console then sits idle, and should not hold that memory. A command has exited by then.
		defer time.AfterFunc(time.Second, debug.FreeOSMemory)
	}
	inParallel(ctx, len(stale), func(i int) { c.examine(ctx, stale[i]) })
	runtime.KeepAlive(ballast)
	if len(stale) > 0 {
		c.cache().flush()
		c.pruneGood()
	}
}

func (c *check) examine(ctx context.Context, f *file) {
	var src []byte
	if src, f.err = readAt(c.dir, f.path, f.info.size); f.err != nil {
		return
	}
	now := entry{content: xxhash.Sum64(src), state: f.before.state}
	if c.started.Sub(f.info.changed) > settleTime {
		now.stamp = f.info.stamp
	}
	if now.content != f.before.content || now.state == recheck {
		now.state = c.verdict(ctx, f, src)
	}
	if f.state = now.state; ctx.Err() == nil {
		c.cache().put(f.path, now)
	}
}

func (c *check) verdict(ctx context.Context, f *file, src []byte) state {
	if IsBundle(f.path, src) {
		return exempt + state(generated)
	}
	edited := c.few || f.before.state != unseen
	problem, err := c.judge(ctx, f.path, src, edited)
	switch why, isExempt := errors.AsType[exemption](err); {
	case isExempt:
		return exempt + state(why)
	case err != nil:
		f.err = err
		return recheck
	case problem != nil:
		f.broken = &Broken{f.path, *problem, fmt.Sprintf("%x", sha256.Sum256(src)), f.info.modified}
		return recheck
	case edited:
		c.keepGood(f.path, src, c.stored.Add(1) <= fewFiles)
	}
	return parses
}

func reportOn(files []file) (r Report) {
	for i := range files {
		switch f := &files[i]; {
		case errors.Is(f.err, fs.ErrNotExist), errors.Is(f.err, syscall.ENOTDIR):
		case f.err != nil:
			r.Skipped = append(r.Skipped, Skipped{f.path, f.err.Error(), errors.Is(f.err, errFlowProject)})
		case f.state == exempt+state(notSource):
			r.Other = append(r.Other, f.path)
		case f.state > exempt:
			r.Skipped = append(r.Skipped, Skipped{f.path, exemption(f.state - exempt).Error(), true})
		case f.broken != nil:
			r.Broken = append(r.Broken, *f.broken)
			r.Checked++
		case f.state == parses:
			r.Checked++
		}
	}
	return r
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
