// Package service has the system keep `mechanic serve` running for this user. The
// file it writes holds paths and nothing else from the environment, since such files
// end up in backups and dotfile repositories.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"mechanic/internal/shell"
)

// manager is launchd or systemd.
type manager struct {
	file   string
	render func(invocation) string
	// Commands. clear stops an earlier service, and fails when there is none.
	clear, load, unload [][]string
	logs                string
}

func managerFor(goos string) (manager, error) {
	home, err := os.UserHomeDir()
	if goos == "darwin" {
		return launchd(home), err
	}
	return systemd(home), err
}

// Outcome is what Install or Remove did.
type Outcome struct {
	File string
	// Logs says where an installed service's output goes.
	Logs string
	// Notes are what the user should know, such as which variables the service will not have.
	Notes []string
}

// ErrNotInstalled is Remove's error when there is no service.
var ErrNotInstalled = errors.New("the service is not installed")

// Install writes the service that runs this binary's `serve` with args, in the current
// folder, and starts it in place of any earlier one. If the file is written but cannot be
// loaded, the error says what to run.
func Install(ctx context.Context, args []string) (Outcome, error) {
	return install(ctx, runtime.GOOS, args)
}

// Remove stops the service and deletes its file. State and history stay.
func Remove(ctx context.Context) (Outcome, error) { return remove(ctx, runtime.GOOS) }

func install(ctx context.Context, goos string, args []string) (Outcome, error) {
	m, err := managerFor(goos)
	if err != nil {
		return Outcome{}, err
	}
	inv, err := newInvocation(args)
	if err != nil {
		return Outcome{}, err
	}
	// launchd opens the log before the program starts, and makes no folder for it.
	if err := errors.Join(os.MkdirAll(filepath.Dir(m.file), 0o755), os.MkdirAll(filepath.Dir(logFile()), 0o700)); err != nil {
		return Outcome{}, err
	}
	if err := os.WriteFile(m.file, []byte(m.render(inv)), 0o600); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{File: m.file, Logs: m.logs, Notes: notes(goos)}
	if err := m.replace(ctx); err != nil {
		return outcome, fmt.Errorf("wrote %s, but could not load it: %w; in a session where you are logged in, run: %s", m.file, err, script(m.load))
	}
	return outcome, nil
}

// replace tries for a while after stopping an earlier service, because launchd
// refuses the new one until that has gone.
func (m manager) replace(ctx context.Context) error {
	stopping := m.clear != nil && run(ctx, m.clear) == nil
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(250 * time.Millisecond) {
		if err := run(ctx, m.load); err == nil || !stopping || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

func remove(ctx context.Context, goos string) (Outcome, error) {
	m, err := managerFor(goos)
	if err != nil {
		return Outcome{}, err
	}
	if _, err := os.Lstat(m.file); errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, ErrNotInstalled
	}
	outcome := Outcome{File: m.file}
	if err := run(ctx, m.unload); err != nil {
		outcome.Notes = []string{fmt.Sprintf("could not stop it (%v); if it is running, run: %s", err, script(m.unload))}
	}
	return outcome, os.Remove(m.file)
}

func run(ctx context.Context, commands [][]string) error {
	for _, args := range commands {
		if result, err := shell.Run(ctx, shell.Command{Args: args, Timeout: 2 * time.Minute}); err != nil {
			return fmt.Errorf("%s: %s", args[0], cmp.Or(shell.LastLine(result.Output), err.Error()))
		}
	}
	return nil
}

// script is commands as a person would type them.
func script(commands [][]string) string {
	var lines []string
	for _, args := range commands {
		lines = append(lines, strings.Join(shell.Words(args), " "))
	}
	return strings.Join(lines, " && ")
}
