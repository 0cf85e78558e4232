package pm2

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"

	"mechanic/internal/text/pathname"
)

// The statuses that callers tell apart. The others are transient, such as "launching".
const (
	Online  = "online"
	Stopped = "stopped"
	Errored = "errored"
)

// Process is one instance of an app. A cluster's instances share a name.
type Process struct {
	Name     string
	ID       int
	Status   string
	Restarts int
	Started  time.Time
	Script   string
	Dir      string
	ErrorLog string
	OutLog   string
	// Crashed reports that its last run ended with a status other than 0.
	Crashed bool
	// Resting reports that it is a periodic job whose last run went well, and whose next is to come.
	Resting bool
	// Cycles reports that it is meant to restart: on a schedule, after a delay, or when its files change.
	Cycles bool
}

// In reports whether the process runs in the project at root, or runs a script from it.
func (p Process) In(root string) bool {
	return pathname.Within(root, p.Dir) || pathname.Within(root, p.Script)
}

type jlistEntry struct {
	Name string `json:"name"`
	ID   int    `json:"pm_id"`
	Env  struct {
		Status   string `json:"status"`
		Restarts int    `json:"restart_time"`
		Started  int64  `json:"pm_uptime"`
		Script   string `json:"pm_exec_path"`
		Dir      string `json:"pm_cwd"`
		ErrorLog string `json:"pm_err_log_path"`
		OutLog   string `json:"pm_out_log_path"`

		ExitCode     setting            `json:"exit_code"`
		Cron         setting            `json:"cron_restart"`
		AutoRestart  setting            `json:"autorestart"`
		RestartDelay setting            `json:"restart_delay"`
		Watch        setting            `json:"watch"`
		Variables    map[string]setting `json:"env"`
	} `json:"pm2_env"`
}

// setting is a value as text. PM2 keeps whatever type an ecosystem file gave it.
type setting string

func (s *setting) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(s)) != nil {
		*s = setting(text)
	}
	return nil
}

func (s setting) on() bool { return s != "" && s != "0" && s != "false" && s != "[]" }

// parse takes the line that is a JSON array, since notices such as "[PM2] …" may come first.
func parse(output []byte, learn func(name, value string)) ([]Process, error) {
	if len(bytes.TrimSpace(output)) == 0 { // pm2 found no daemon, and could not start one
		return nil, ErrNotRunning
	}
	for line := range bytes.Lines(output) {
		var list []jlistEntry
		// A variable called "status" or the like can give a field the wrong type. The rest is still read.
		err := json.Unmarshal(line, &list)
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); list == nil || err != nil && !mismatch {
			continue
		}
		processes := make([]Process, len(list))
		for i, l := range list {
			processes[i] = l.process()
			for name, value := range l.Env.Variables {
				if learn != nil {
					learn(name, string(value))
				}
			}
		}
		return processes, nil
	}
	return nil, errors.New("pm2 jlist printed no process list")
}

func (l jlistEntry) process() Process {
	e := l.Env
	between := e.Status == Stopped && e.Cron.on() && e.AutoRestart == "false" || e.Status == "waiting restart" && e.RestartDelay.on()
	return Process{
		Name: l.Name, ID: l.ID, Status: e.Status, Restarts: e.Restarts, Started: time.UnixMilli(e.Started),
		Script: e.Script, Dir: e.Dir, ErrorLog: e.ErrorLog, OutLog: e.OutLog,
		Crashed: e.ExitCode.on(), Resting: between && !e.ExitCode.on(),
		Cycles: e.Cron.on() || e.RestartDelay.on() || e.Watch.on(),
	}
}
