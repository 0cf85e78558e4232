package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/tui/plain"
)

// hookEvent is what Claude Code and Codex both send to a hook.
type hookEvent struct {
	Name string `json:"hook_event_name"`
	Dir  string `json:"cwd"`
	// Continued means that a stop hook has sent the agent back to work already.
	Continued bool `json:"stop_hook_active"`
}

func (h hookEvent) stops() bool { return h.Name == "Stop" || h.Name == "SubagentStop" }

// hookAnswer has only the fields that both read, since Codex refuses any that it does not know.
type hookAnswer struct {
	Decision string `json:"decision,omitempty"`
	// Reason is for the agent, and Message for its user.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"systemMessage,omitempty"`
}

func (e *env) hookCommand() *cobra.Command {
	var kinds []string
	cmd := plainCommand("hook", "Tell a coding agent what its edits have broken; for its PostToolUse and Stop hooks", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return e.hook(ctx, kinds)
	})
	cmd.Flags().StringSliceVar(&kinds, "kind", nil, kindsHelp+" (default: syntax, type and lint after an edit, and test too at a stop)")
	return cmd
}

func (e *env) hook(ctx context.Context, kinds []string) error {
	var event hookEvent
	if isTerminal(e.in) || json.NewDecoder(e.in).Decode(&event) != nil {
		return errors.New("hook reads an agent's event, as JSON, on standard input; by hand, use `mechanic check --kind all --new`")
	} else if event.Name != "PostToolUse" && !event.stops() {
		return fmt.Errorf("hook answers PostToolUse, Stop and SubagentStop, not %.40q", event.Name)
	}
	if e.dir == "" && event.Dir != "" { // the agent may be in any folder of the project
		if err := os.Chdir(event.Dir); err != nil {
			return err
		}
	}
	cfg, err := e.config()
	if err != nil {
		return err
	}
	cmd := api.Command{Op: api.News, Kinds: hookKinds(cfg, event), Afresh: event.stops()}
	if kinds != nil {
		if cmd.Kinds, err = parseKinds(kinds); err != nil {
			return err
		}
	}
	news, err := serve.News(ctx, cfg, cmd)
	if err != nil {
		return err
	}
	return e.encode(answerTo(event, news))
}

// hookKinds leaves the tests to the stop, since they are slow and often fail between one edit and the next.
func hookKinds(cfg *config.Config, event hookEvent) []task.Kind {
	return slices.DeleteFunc([]task.Kind{task.Syntax, task.Type, task.Lint, task.Test}, func(k task.Kind) bool {
		return k != task.Syntax && !slices.Contains(cfg.Repair.Watch, string(k)) || k == task.Test && !event.stops()
	})
}

func answerTo(event hookEvent, news api.Reply) (answer hookAnswer) {
	const most = 20
	var lines, forUser []string
	for _, f := range news.Findings[:min(len(news.Findings), most)] {
		lines = append(lines, findingLine(f))
	}
	if more := len(news.Findings) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	switch {
	case lines == nil:
	case event.Continued: // to object again could keep the agent going for ever
		forUser = append([]string{"mechanic still finds:"}, lines...)
	default:
		answer.Decision = "block"
		answer.Reason = "mechanic finds new failures in the files as they are now. Fix the cause of each, or say why it is meant:\n" + strings.Join(lines, "\n")
	}
	if event.stops() {
		for _, why := range news.Notices {
			forUser = append(forUser, "mechanic has no verdict on "+plain.Line(why))
		}
	}
	answer.Message = strings.Join(forUser, "\n")
	return answer
}
