// Package github reads a repository's issues and opens its pull requests. Every
// repository that a process serves draws on one account's limits, so they share
// one connection to it, and other people's text is made inert before it is posted.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"mechanic/internal/config"
	"mechanic/internal/shell"
)

const (
	publicHost = "github.com"
	publicAPI  = "https://api.github.com/"
)

// API is the address of the project's GitHub.
func API(cfg *config.Config) string { return cmp.Or(cfg.Issues.API.Value, publicAPI) }

// hostOf is the name by which git and gh know the server behind an API.
func hostOf(api string) string {
	u, err := url.Parse(api)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Host, "api.")
}

// Token is GITHUB_TOKEN from the environment, else what gh holds for the project's
// GitHub, else "". One in .env is the application's own, and is not used.
func Token(ctx context.Context, cfg *config.Config) string {
	if token := strings.TrimSpace(os.Getenv("GITHUB_TOKEN")); token != "" {
		return token
	}
	var out strings.Builder
	ask := []string{"gh", "auth", "token", "--hostname", hostOf(API(cfg))}
	if _, err := shell.Run(ctx, shell.Command{Args: ask, Stdout: &out, Timeout: 10 * time.Second}); err != nil {
		return ""
	}
	return strings.TrimSpace(out.String())
}

// Client is one account on one server.
type Client struct {
	api  *gh.Client
	host string
}

// New returns a client, which is anonymous if token is empty. It makes no request.
func New(api, token string) (*Client, error) {
	u, err := url.Parse(api)
	if err != nil || u.Host == "" {
		return nil, errors.New("GitHub's address is not an http:// or https:// URL")
	}
	if token != "" && u.Scheme != "https" && !config.Private(api) {
		return nil, fmt.Errorf("the token would cross the internet to %s unencrypted; use https://", u.Host)
	}
	options := []gh.ClientOptionsFunc{
		gh.WithURLs(&api, nil), gh.WithUserAgent("mechanic"), gh.WithTransport(accountOf(u, token)),
		gh.WithDisableRateLimitCheck(), // the account keeps the limits, for all its clients
	}
	if u.Scheme == "https" && strings.Trim(u.Path, "/") == "" {
		options[0] = gh.WithEnterpriseURLs(api, api) // a bare host is a server's site, not its API
	}
	if token != "" {
		options = append(options, gh.WithAuthToken(token))
	}
	client, err := gh.NewClient(options...)
	return &Client{api: client, host: u.Host}, err
}

// Rate is what is left of an account's hourly requests.
type Rate struct {
	// Limit is 0 on a server that has none.
	Limit, Remaining int
	Reset            time.Time
}

// Rate asks for the account's allowance, and uses none of it.
func (c *Client) Rate(ctx context.Context) (Rate, error) {
	limits, response, err := c.api.RateLimit.Get(ctx)
	switch {
	case statusOf(err) == http.StatusNotFound && response.Header.Get("X-GitHub-Enterprise-Version") != "":
		return Rate{}, nil
	case err != nil:
		return Rate{}, c.explain("read the rate limit", err)
	case limits.GetCore() == nil:
		return Rate{}, fmt.Errorf("%s does not answer as GitHub's API does", c.host)
	}
	return Rate{limits.Core.Limit, limits.Core.Remaining, limits.Core.Reset.Time}, nil
}
