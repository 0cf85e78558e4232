package service

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

const label = "local.mechanic.serve"

func launchd(home string) manager {
	file := filepath.Join(home, "Library", "LaunchAgents", label+".plist")
	domain := fmt.Sprintf("gui/%d", os.Getuid())
	stop := [][]string{{"launchctl", "bootout", domain + "/" + label}}
	return manager{
		file: file, render: plist, logs: logFile(), clear: stop, unload: stop,
		load: [][]string{{"launchctl", "bootstrap", domain, file}},
	}
}

func plist(inv invocation) string {
	var args, env strings.Builder
	for _, arg := range inv.argv {
		fmt.Fprintf(&args, "\t\t<string>%s</string>\n", html.EscapeString(arg))
	}
	for _, v := range inv.env {
		fmt.Fprintf(&env, "\t\t<key>%s</key><string>%s</string>\n", v.name, html.EscapeString(v.value))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>WorkingDirectory</key><string>%s</string>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>ThrottleInterval</key><integer>30</integer>
	<key>StandardOutPath</key><string>%[5]s</string>
	<key>StandardErrorPath</key><string>%[5]s</string>
</dict>
</plist>
`, label, &args, html.EscapeString(inv.dir), &env, html.EscapeString(logFile()))
}
