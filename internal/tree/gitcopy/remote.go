package gitcopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"mechanic/internal/shell"
	"mechanic/internal/tree/git"
)

// Base is where work starts from.
type Base struct {
	Commit string `json:"commit"`
	// Branch is origin's branch, or with no remote the user's. It is empty for a detached HEAD.
	Branch string `json:"branch"`
}

// ErrNoRemote means that there is no origin to push to.
var ErrNoRemote = errors.New("the repository has no remote named origin")

// RejectedError means that origin refused a push. The commit is still in the copy.
type RejectedError struct {
	Branch, Reason string
	// Moved means that origin's branch has commits that the pushed one lacks.
	Moved bool
}

func (e *RejectedError) Error() string {
	return fmt.Sprintf("origin refused %s: %s", e.Branch, e.Reason)
}

// Fetch brings the base into the copy: issues.base, else origin's default branch,
// else, with no remote, the user's HEAD.
func (t *Tree) Fetch(ctx context.Context) (Base, error) {
	base, user := Base{Branch: t.cfg.Issues.Base}, git.Open(t.cfg.Root)
	var err error
	if !t.HasRemote(ctx) {
		ref := heads + base.Branch
		if base.Branch == "" {
			ref = "HEAD"
			base.Branch, _ = user.Run(ctx, "branch", "--show-current")
		}
		if base.Commit, err = t.fetch(ctx, t.Checkout(), ref, checkoutRef); err != nil {
			return Base{}, fmt.Errorf("find a commit to start from: %w", err)
		}
		return base, nil
	}
	if err := t.forgetCheckout(ctx); err != nil {
		return Base{}, err
	}
	t.seed(ctx)
	if base.Branch != "" {
		if base.Commit, err = t.RemoteBranch(ctx, base.Branch); err == nil && base.Commit == "" {
			err = fmt.Errorf("origin has no branch %s: push it, or correct issues.base", base.Branch)
		}
		return base, err
	}
	out, err := t.runRemote(ctx, "ls-remote", "--symref", "origin", "HEAD")
	if err != nil {
		return Base{}, err
	}
	branch, named := strings.CutPrefix(lookup(out, "HEAD"), "ref: "+heads)
	if !named {
		return Base{}, errors.New("origin has no default branch: push one, or name one in issues.base")
	}
	_, rest, _ := strings.Cut(out, "\n")
	commit, err := t.fetchBranch(ctx, branch, lookup(rest, "HEAD"))
	return Base{Commit: commit, Branch: branch}, err
}

const checkoutRef = "refs/checkout/HEAD"

// forgetCheckout deletes whatever the copy has of the user's own commits. A model's test can read
// every object, and what it prints may be posted, so with an origin the copy holds only what that has.
func (t *Tree) forgetCheckout(ctx context.Context) error {
	held, err := t.run(ctx, "for-each-ref", checkoutRef)
	if held == "" || err != nil {
		return err
	}
	// The ref goes last, so that a run which is cut short is repeated. Until then it holds nothing.
	nothing, errNothing := t.run(ctx, "mktree")
	tags, errTags := t.run(ctx, "for-each-ref", "--format=delete %(refname)", "refs/tags")
	if err := cmp.Or(errNothing, errTags); err != nil {
		return err
	}
	updates := strings.TrimSpace("update "+checkoutRef+" "+nothing+"\n"+tags) + "\n"
	repo := t.repo("GIT_INDEX_FILE=" + t.path("no-index")) // gc spares the files that an index lists
	if _, err := repo.Output(ctx, strings.NewReader(updates), "update-ref", "--stdin"); err != nil {
		return err
	}
	if _, err = repo.Run(ctx, "gc", "--quiet", "--prune=now"); err == nil {
		_, err = repo.Run(ctx, "update-ref", "-d", checkoutRef)
	}
	return err
}

// seed starts a new copy off with what the user has of origin's history, to spare a download. The
// objects are copied, because borrowed ones would vanish with the user's next gc.
func (t *Tree) seed(ctx context.Context) {
	if refs, _ := t.run(ctx, "for-each-ref", "--count=1"); refs != "" {
		return
	}
	// From a shallow clone the copy would learn a history with its start cut off.
	user := git.Open(t.cfg.Root)
	shallow, _ := user.Run(ctx, "rev-parse", "--is-shallow-repository")
	newest, _ := user.Run(ctx, "for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(refname)", "refs/remotes/origin")
	if shallow == "false" && newest != "" {
		_, _ = t.fetch(ctx, t.Checkout(), newest, "refs/seed") // whatever is missing comes from origin
	}
}

// RemoteBranch fetches one of origin's branches and returns its commit, or "" if
// there is no such branch, or no origin. A failure to ask is an error.
func (t *Tree) RemoteBranch(ctx context.Context, name string) (string, error) {
	if !t.HasRemote(ctx) {
		return "", nil
	}
	out, err := t.runRemote(ctx, "ls-remote", "origin", heads+name)
	if listed := lookup(out, heads+name); listed != "" && err == nil {
		return t.fetchBranch(ctx, name, listed)
	}
	return "", err
}

// fetchBranch fetches a branch, unless the copy already has the commit that origin listed for it.
func (t *Tree) fetchBranch(ctx context.Context, name, listed string) (string, error) {
	if refs, _ := t.run(ctx, "for-each-ref", "--count=1", "--points-at="+listed); refs != "" {
		return listed, nil
	}
	defer t.pruneRemoteRefs(ctx, remoteRefs+name)
	return t.fetch(ctx, "origin", heads+name, remoteRefs+name)
}

// fetch brings the tags in the ref's history too, since a build may take its version from them.
func (t *Tree) fetch(ctx context.Context, source, ref, into string) (string, error) {
	_, err := t.runRemote(ctx, "fetch", "--quiet", "--update-shallow", "--no-recurse-submodules", source, "+"+ref+":"+into)
	if err != nil {
		return "", err
	}
	return t.repo().Resolve(ctx, into)
}

// Push puts a commit on one of origin's branches, never by force. The copy keeps it on a branch of
// its own until origin has it, so a refusal (a *RejectedError) loses nothing.
func (t *Tree) Push(ctx context.Context, branch, commit string) error {
	if err := t.SetBranch(ctx, branch, commit); err != nil {
		return err
	}
	if !t.HasRemote(ctx) {
		return ErrNoRemote
	}
	out, err := t.runRemote(ctx, "push", "--porcelain", "origin", heads+branch+":"+heads+branch)
	if err == nil {
		return t.markPushed(ctx, branch, commit)
	}
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, "\t"); len(f) == 3 && f[0] == "!" {
			if strings.HasPrefix(f[2], "[rejected]") {
				return &RejectedError{Branch: branch, Reason: "it has commits that mechanic's branch lacks", Moved: true}
			}
			if err := MarkOutage(err, f[2]); errors.Is(err, ErrOutage) && !strings.Contains(f[2], "declined") {
				return err
			}
			return &RejectedError{Branch: branch, Reason: git.Redact(f[2]) + ": " + err.Error()}
		}
	}
	return err
}

// remoteTimeout is how long one exchange with origin may take, a first download included.
const remoteTimeout = 15 * time.Minute

// runRemote runs a git command that talks to another repository. It runs from the
// user's checkout, which is what a relative URL or helper is relative to. A fault
// that may pass is an ErrOutage.
func (t *Tree) runRemote(ctx context.Context, args ...string) (string, error) {
	if err := t.open(ctx); err != nil {
		return "", err
	}
	settings, err := t.settings(ctx)
	if err != nil {
		return "", err
	}
	t.remote.Lock()
	defer t.remote.Unlock()
	// A prompt from git or ssh would wait for ever, behind the console.
	env := append(os.Environ(), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS="+cmp.Or(os.Getenv("SSH_ASKPASS"), "false"))
	var out strings.Builder
	result, err := shell.Run(ctx, shell.Command{
		Args: append([]string{"git"}, args...), Dir: t.Checkout(), Timeout: remoteTimeout,
		Env: append(env, t.repo(settings.env()...).Env...), Stdout: &out,
	})
	if output := strings.Join(strings.Fields(result.Output), " "); err != nil && result.Status > 0 && output != "" {
		err = MarkOutage(errors.New(git.Redact(output)), output)
	} else if errors.Is(err, shell.ErrTimeout) {
		err = outage{err}
	}
	if err != nil {
		return out.String(), fmt.Errorf("git %s: %w", args[0], err)
	}
	return out.String(), nil
}

// ErrOutage marks a fault of the network or of a server, which is worth trying again later.
var ErrOutage = errors.New("the network or the server is down")

// outage makes an error match ErrOutage without changing its text.
type outage struct{ error }

func (o outage) Unwrap() []error { return []error{o.error, ErrOutage} }

// MarkOutage makes err an ErrOutage if the failed command's output describes one. The exit status
// cannot tell: git, ssh and the package managers use the same one for every fault.
func MarkOutage(err error, output string) error {
	transient := regexp.MustCompile(`(?i)could not resolve (host|proxy)|(failed|unable|couldn't|could not) (to )?connect|` +
		`connection (refused|reset|closed|timed out)|closed by remote host|(operation|resolving) timed out|operation too slow|network is (unreachable|down)|no route to host|` +
		`(returned error:|HTTP) (408|429|5\d\d)|internal server error|RPC failed|early EOF|unexpected disconnect|remote end hung up|remote failure|` +
		`no such host|i/o timeout|dns error|failure in name resolution|nodename nor servname|read timed out|empty reply|(recv|send) failure|broken pipe|SSL_(read|connect|ERROR_SYSCALL)|gnutls_handshake|GnuTLS recv|` +
		`\b(ENOTFOUND|EAI_AGAIN|ECONNRESET|ECONNREFUSED|E(SOCKET)?TIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET_TIMEOUT|(code E|ERR_PNPM_FETCH_)(429|5\d\d))\b`)
	// A refusal also ends the connection, which is then reported too.
	permanent := regexp.MustCompile(`(?i)permission denied|authentication failed|(returned error:|HTTP) 4(0[0-79]|1\d|22)|certificate|hook declined|host key`)
	if err != nil && transient.MatchString(output) && !permanent.MatchString(output) {
		return outage{err}
	}
	return err
}
