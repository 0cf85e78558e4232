package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/ops/github"
)

type fixture struct {
	*githubtest.Server
	remote *githubtest.Repo
	repo   github.Repo
}

func start(t *testing.T, origin string) fixture {
	t.Parallel()
	hub := githubtest.New(t)
	return fixture{hub, hub.Repo("sample/shop", origin), must(github.New(hub.URL, githubtest.Token))(t).Repo("sample/shop")}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func retryOf(err error) time.Duration {
	if failure, ok := errors.AsType[*github.Error](err); ok && !failure.Retry.IsZero() {
		return time.Until(failure.Retry).Round(time.Minute)
	}
	return 0
}

func TestListsAreWholeAndFreeTheSecondTime(t *testing.T) {
	f := start(t, "")
	for i := range 130 {
		f.remote.Open(fmt.Sprint("Issue ", i), "", "bug")
	}
	f.remote.Add(githubtest.Item{Title: "A pull request", Head: "topic", Base: "main"})
	for range 2 {
		issues := must(f.repo.OpenIssues(t.Context()))(t)
		if len(issues) != 131 || !issues[0].IsPull || issues[1].IsPull || issues[130].Labels[0] != "bug" {
			t.Fatalf("got %d issues, starting with %+v", len(issues), issues[0])
		}
		if used := githubtest.HourlyLimit - f.Remaining(); used != 2 {
			t.Fatalf("used %d requests of the limit, want 2", used)
		}
	}
}

func TestOwnCommentIsFoundOnThePageAfterAFullOne(t *testing.T) {
	f := start(t, "")
	n := f.remote.Open("Busy", "")
	for range 100 {
		f.remote.Comment(n, githubtest.Reader, "+1")
	}
	for range 2 {
		if err := f.repo.SayOnce(t.Context(), n, "news", strings.Repeat("é", 70000)); err != nil {
			t.Fatal(err)
		}
	}
	if replies := f.remote.Replies(n); len(replies) != 1 {
		t.Fatalf("%d comments, want 1", len(replies))
	}
}

func TestPulse(t *testing.T) {
	f := start(t, "")
	n := f.remote.Open("One", "")
	f.remote.Open("Two", "")
	var pulse github.Pulse
	for i, want := range []bool{true, false, true, false} {
		if i == 2 {
			f.remote.Comment(n, githubtest.Reader, "in the same second")
		}
		now, changed, err := f.repo.Pulse(t.Context(), pulse)
		if pulse = now; err != nil || changed != want {
			t.Fatalf("poll %d: changed is %v, error %v", i, changed, err)
		}
	}
}

func TestHourlyLimitStopsEveryClientOfTheAccount(t *testing.T) {
	f := start(t, "")
	f.SetRemaining(0, time.Now().Add(20*time.Minute))
	other := must(github.New(f.URL, githubtest.Token))(t).Repo("sample/other")
	for _, repo := range []github.Repo{f.repo, other} {
		if _, err := repo.OpenIssues(t.Context()); retryOf(err) != 20*time.Minute || !strings.Contains(err.Error(), "hourly rate limit") {
			t.Fatalf("got %v", err)
		}
	}
	if n := len(f.Requests()); n != 1 {
		t.Errorf("%d requests were sent, want 1", n)
	}
	if rate := must(f.repo.Rate(t.Context()))(t); rate.Remaining != 0 || rate.Limit != githubtest.HourlyLimit {
		t.Errorf("the rate is %+v", rate)
	}
}

func TestSecondaryLimitIsSatOutIfItIsShort(t *testing.T) {
	f := start(t, "")
	n := f.remote.Open("One", "")
	f.Throttle(githubtest.CreateComment, 0)
	if err := f.repo.SayOnce(t.Context(), n, "first", "Hello"); err != nil || len(f.remote.Replies(n)) != 1 {
		t.Fatalf("error %v, comments %q", err, f.remote.Replies(n))
	}
	f.Throttle(githubtest.CreateComment, 300)
	if err := f.repo.SayOnce(t.Context(), n, "second", "Hello"); retryOf(err) != 5*time.Minute {
		t.Fatalf("got %v", err)
	}
}

func TestOnePullRequestFromABranch(t *testing.T) {
	project := testenv.Repository(t, map[string]string{"a.txt": "a"})
	testenv.Git(t, project.Dir, "push", "-q", "origin", "HEAD:refs/heads/empty")
	testenv.Git(t, project.Dir, "commit", "-q", "--allow-empty", "-m", "More")
	testenv.Git(t, project.Dir, "push", "-q", "origin", "HEAD:refs/heads/one", "HEAD:refs/heads/raced")
	f := start(t, project.Origin)
	propose := func(branch string) (github.Pull, error) {
		head := github.Head{Owner: must(f.repo.Owner(t.Context()))(t), Branch: branch}
		return f.repo.ProposeOnce(t.Context(), github.Proposal{Head: head, Base: "main", Title: strings.Repeat("t", 300), Body: strings.Repeat("b", 70000)})
	}

	f.Fail(githubtest.ListPulls, http.StatusBadGateway)
	if _, err := propose("one"); retryOf(err) == 0 || len(f.Writes()) > 0 {
		t.Fatalf("a list that failed gave %v, and the writes %v", err, f.Writes())
	}
	first := must(propose("one"))(t)
	f.remote.Change(first.Number, func(i *githubtest.Item) { i.Closed = true })
	if again := must(propose("one"))(t); again.Number != first.Number || again.State != github.Closed {
		t.Errorf("after it was closed: %+v", again)
	}
	f.remote.Merge(first.Number)
	if pull := must(f.repo.Pull(t.Context(), first.Number))(t); pull.State != github.Merged {
		t.Errorf("after it was merged: %+v", pull)
	}

	f.Before(githubtest.CreatePull, func() { f.remote.Add(githubtest.Item{Head: "raced", Base: "main"}) })
	if pull := must(propose("raced"))(t); pull.Number != 2 || len(f.remote.Pulls()) != 2 {
		t.Errorf("after losing a race: %+v", pull)
	}
	if _, err := propose("empty"); err == nil || !strings.Contains(err.Error(), "No commits between") {
		t.Errorf("with no commits: %v", err)
	}
}

func TestWhoMayWrite(t *testing.T) {
	f := start(t, "")
	for login, want := range map[string]bool{githubtest.Maintainer: true, githubtest.Reader: false, githubtest.Bot: false, "sample-stranger": false} {
		n := f.remote.Add(githubtest.Item{Labels: []githubtest.Label{{Name: "bug", By: login}}})
		who := must(f.repo.Labellers(t.Context(), n))(t)["bug"]
		if got := must(f.repo.MayWrite(t.Context(), who))(t); got != want || who.Login != login {
			t.Errorf("%+v may write: %v", who, got)
		}
	}
}

func TestATokenThatCannotPush(t *testing.T) {
	p := testenv.Repository(t, map[string]string{"a": ""})
	testenv.Git(t, p.Dir, "commit", "--allow-empty", "--message=Fix")
	testenv.Git(t, p.Dir, "push", "origin", "HEAD:refs/heads/fix")
	f := start(t, p.Origin)
	f.remote.DenyPush()
	if must(f.repo.MayWrite(t.Context(), github.User{Login: "sample-stranger"}))(t) {
		t.Error("a stranger may write")
	}

	proposal := github.Proposal{Head: github.Head{Owner: "fork", Branch: "fix"}, Base: "main", Title: "Fix"}
	f.Fail(githubtest.CreatePull, http.StatusForbidden)
	if _, err := f.repo.ProposeOnce(t.Context(), proposal); !strings.Contains(fmt.Sprint(err), "classic token") {
		t.Errorf("got %v", err)
	}
	f.Invalidate(githubtest.CreatePull, "not all refs are readable")
	if _, err := f.repo.ProposeOnce(t.Context(), proposal); !strings.Contains(fmt.Sprint(err), "read the repository's contents") {
		t.Errorf("got %v", err)
	}
	if pull := must(f.repo.ProposeOnce(t.Context(), proposal))(t); pull.Number == 0 {
		t.Error("no pull request was opened")
	}

	f.Throttle(githubtest.GetPermission, 600)
	if _, err := f.repo.MayWrite(t.Context(), github.User{Login: githubtest.Maintainer}); retryOf(err) == 0 {
		t.Errorf("a rate limit was taken for an answer: %v", err)
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	f := start(t, "")
	for token, want := range map[string]string{"": "that the token can see", "wrong": "gh auth login"} {
		_, err := must(github.New(f.URL, token))(t).Repo("sample/shop").OpenIssues(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || retryOf(err) != 0 {
			t.Errorf("with the token %q: %v", token, err)
		}
	}
	if _, err := github.New("http://github.example.com", "token"); err == nil {
		t.Error("a token may be sent unencrypted")
	}
}

func TestToken(t *testing.T) {
	calls := testenv.StandIn(t, "gh", "echo from-gh")
	cfg := config.Default()
	cfg.Issues.API = config.Literal("https://github.example.com/api/v3")
	for variable, want := range map[string]string{"from-env": "from-env", "": "from-gh"} {
		t.Setenv("GITHUB_TOKEN", variable)
		if got := github.Token(t.Context(), cfg); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := fmt.Sprint(calls()); got != "[[auth token --hostname github.example.com]]" {
		t.Errorf("gh was asked %s", got)
	}
}

func TestLocate(t *testing.T) {
	cfg := config.Default()
	cfg.Root = t.TempDir()
	testenv.Git(t, cfg.Root, "init", "-q")
	for _, c := range []struct{ origin, repo, api, want string }{
		{"git@github.com:sample/shop.git", "", "", "sample/shop sample/shop"},
		{"https://user:secret@github.com/sample/shop.js/", "", "", "sample/shop.js sample/shop.js"},
		{"ssh://git@ssh.github.com:443/sample/shop", "", "", "sample/shop sample/shop"},
		{"https://github.com/fork/shop", "sample/shop", "", "sample/shop fork/shop"},
		{"git@git.example.com:sample/shop", "", "https://git.example.com/api/v3", "sample/shop sample/shop"},
		{"/srv/shop.git", "sample/shop", "", "sample/shop sample/shop"},
		{"git@git.example.com:sample/shop", "", "", " "},
		{"/srv/shop.git", "", "", " "},
		{"git@work-alias:sample/shop", "", "https://git.example.com/api/v3", "sample/shop sample/shop"},
		{"../mirrors/shop.git", "", "https://git.example.com/api/v3", " "},
	} {
		testenv.Git(t, cfg.Root, "config", "remote.origin.url", c.origin)
		cfg.Issues.Repo, cfg.Issues.API = c.repo, config.Literal(c.api)
		if issues, pushes, err := github.Locate(t.Context(), cfg); issues+" "+pushes != c.want || (err != nil) != (issues == "") {
			t.Errorf("%+v: got %q, %q, %v", c, issues, pushes, err)
		}
	}
}
