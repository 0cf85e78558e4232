package probe

import (
	"cmp"
	"context"

	"github.com/dustin/go-humanize/english"
)

func checkModel(ctx context.Context, c *checkRun) result {
	model := c.config.Model
	switch {
	case model.Endpoint.Unset != "":
		return unset(model.Endpoint)
	case model.Key.Unset != "":
		return unset(model.Key)
	}
	info, err := c.Model(ctx)
	address, models := addressOf(info.Endpoint), english.Plural(len(info.Models), "model", "")
	named := model.Endpoint.Raw != "" || model.API != "" || model.Name != "" || model.Command != nil
	switch {
	case err != nil && !named && !c.listed():
		return off("%v", err) // it names model.endpoint
	case err != nil:
		return down("down", "%v", err).at(address)
	case info.Loading:
		return degraded("loading", "%s is loading its model, want it ready", info.Endpoint).at(address)
	case !info.Present && info.Name == "":
		return degraded("no model", "%s has %s, want one that can chat", info.Endpoint, models).at(address)
	case !info.Present:
		return degraded("no model", "%s has %s, want %s among them", info.Endpoint, models, info.Name).at(address)
	case len(info.Models) == 0: // a command, or a server that lists none
		return ok("ready", "ready to ask").at(address)
	}
	return ok(models, "%s has %s; using %s", info.Endpoint, models, cmp.Or(info.Name, "the loaded one")).at(address)
}
