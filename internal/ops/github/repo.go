package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/tree/git"
)

// Repo is one repository, as a client sees it.
type Repo struct {
	*Client
	owner, name string
}

// Repo names a repository, written "owner/name".
func (c *Client) Repo(fullName string) Repo {
	owner, name, _ := strings.Cut(fullName, "/")
	return Repo{c, owner, name}
}

func (r Repo) String() string { return r.owner + "/" + r.name }

// ErrNoToken is for work that cannot be done anonymously.
var ErrNoToken = errors.New("there is no GitHub token: set GITHUB_TOKEN, or run `gh auth login`")

// Connect returns the repositories that Locate names, and the token that they use, which may be empty. It makes no request.
func Connect(ctx context.Context, cfg *config.Config) (issues, pushes Repo, token string, err error) {
	issuesName, pushesName, err := Locate(ctx, cfg)
	if err != nil {
		return issues, pushes, "", err
	}
	token = Token(ctx, cfg)
	client, err := New(API(cfg), token)
	if err != nil {
		return issues, pushes, "", cfg.Wrong("issues.api", err.Error(), "")
	}
	return client.Repo(issuesName), client.Repo(pushesName), token, nil
}

// Locate returns the repository that has the project's issues, and the one that
// its branches are pushed to. They differ for a fork. It makes no request.
func Locate(ctx context.Context, cfg *config.Config) (issues, pushes string, err error) {
	if err := cfg.Withholds("issues.api", "issues.repo"); err != nil {
		return "", "", err
	}
	if name := cfg.Issues.API.Unset; name != "" {
		return "", "", cfg.Wrong("issues.api", "needs ${"+name+"}, which is not set", "")
	}
	host, origin := parseRemote(git.Open(cfg.Root).Origin(ctx))
	api, _ := url.Parse("//" + hostOf(API(cfg)))
	// A server that the config names may have its git under another name, or behind an ssh alias.
	vouched := cfg.Issues.API.Value != "" && cfg.Issues.Repo == "" && host != ""
	if !vouched && !strings.EqualFold(strings.TrimPrefix(host, "ssh."), api.Hostname()) {
		origin = ""
	}
	issues = cfg.Issues.Repo
	switch {
	case issues == "" && origin == "":
		return "", "", cfg.Wrong("issues.repo", fmt.Sprintf("is not set, and origin is not a repository on %s", api.Hostname()),
			`set it to "owner/name", and for another server set issues.api`)
	case issues == "":
		return origin, origin, nil
	case origin == "":
		return issues, issues, nil
	}
	return issues, origin, nil
}

// parseRemote reads both a URL and git's short form for ssh, user@host:path.
func parseRemote(remote string) (host, fullName string) {
	if before, _, short := strings.Cut(remote, ":"); !short || strings.Contains(before, "/") {
		return "", "" // a folder
	} else if !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	u, err := url.Parse(remote)
	if err != nil {
		return "", ""
	}
	fullName = strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")
	if strings.Count(fullName, "/") != 1 {
		return "", ""
	}
	return u.Hostname(), fullName
}

// Owner is the repository's owner today. GitHub follows a transfer in paths, but
// not in the name of a pull request's head.
func (r Repo) Owner(ctx context.Context) (string, error) {
	repo, _, err := r.api.Repositories.Get(ctx, r.owner, r.name)
	if IsGone(err) { // the next request reports it, if it matters
		err = nil
	}
	return cmp.Or(repo.GetOwner().GetLogin(), r.owner), r.explain("look up "+r.String(), err)
}

// MayWrite reports whether someone may push to the repository. author_association is
// no guide: a member may be read-only. GitHub answers only a token that can push
// there itself, so with a fork's token the result is always false.
func (r Repo) MayWrite(ctx context.Context, who User) (bool, error) {
	if who.Bot || who.Login == "" {
		return false, nil
	}
	level, _, err := r.api.Repositories.GetPermissionLevel(ctx, r.owner, r.name, who.Login)
	if isUnreadable(err) {
		return false, nil
	}
	permission := level.GetPermission()
	return permission == "admin" || permission == "write", r.explain("look up what "+who.Login+" may do in "+r.String(), err)
}
