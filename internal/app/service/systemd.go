package service

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const unitName = "mechanic.service"

func systemd(home string) manager {
	file := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "systemd", "user", unitName)
	systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	return manager{
		file: file, render: unit, logs: "journalctl --user -u " + unitName,
		// Enabled by path, since the manager may not share this shell's XDG_CONFIG_HOME.
		load:   [][]string{systemctl("daemon-reload"), systemctl("enable", file), systemctl("restart", unitName)},
		unload: [][]string{systemctl("stop", unitName), systemctl("disable", unitName)},
	}
}

func unit(inv invocation) string {
	quote := func(word string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	// systemd refuses a program whose own path holds a quote or a backslash, but takes it as an argument.
	words := []string{"/bin/sh", "-c", `'exec "$$0" "$$@"'`}
	for _, arg := range inv.argv {
		words = append(words, strings.ReplaceAll(quote(arg), "$", "$$"))
	}
	var env strings.Builder
	for _, v := range inv.env {
		fmt.Fprintf(&env, "Environment=%s\n", quote(v.name+"="+v.value))
	}
	// The slash after the folder keeps a final space or backslash in its name.
	return fmt.Sprintf(`[Unit]
Description=mechanic

[Service]
ExecStart=%s
WorkingDirectory=%s/
%sSyslogIdentifier=mechanic
Restart=on-failure
RestartSec=30
# Only mechanic is told to stop, so that it can roll back the step it is in.
KillMode=mixed

[Install]
WantedBy=default.target
`, strings.Join(words, " "), strings.ReplaceAll(inv.dir, "%", "%%"), &env)
}
