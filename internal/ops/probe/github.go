package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mechanic/internal/ops/github"
)

func checkGitHub(ctx context.Context, c *checkRun) result {
	issues := c.config.Issues
	switch named := cmp.Or(c.URL, issues.API); {
	case named.Unset != "":
		return unset(named)
	case !c.listed() && named.Value == "" && issues.Repo == "":
		return off(`nothing to look at: set issues.repo, or list %q in "probes"`, c.Name)
	}
	own := github.API(c.config)
	api := strings.TrimSuffix(cmp.Or(c.URL.Value, own), "/rate_limit")
	address, token := addressOf(api), ""
	if address == addressOf(own) { // the token is for the project's GitHub, and no other server
		token = github.Token(ctx, c.config)
		c.Masker.Learn(token)
	}
	client, err := github.New(api, token)
	if err != nil {
		return down("bad url", "%v", err)
	}
	rate, err := client.Rate(ctx)
	if failure, ok := errors.AsType[*github.Error](err); ok && failure.Status != 0 {
		return down(fmt.Sprint(failure.Status), "%v", err).at(address)
	} else if err != nil {
		return unreachable(address, err)
	}
	if rate.Limit == 0 {
		return ok("up", "%s has no rate limit", address).at(address)
	}
	least := cmp.Or(c.MinRemaining, rate.Limit/10)
	detail := fmt.Sprintf("%s of %s requests left until %s, want at least %s", count(rate.Remaining), count(rate.Limit), rate.Reset.Local().Format("15:04"), count(least))
	if token == "" {
		detail += "; asked without a token"
	}
	return okIf(rate.Remaining >= least, count(rate.Remaining), "%s", detail).at(address)
}
