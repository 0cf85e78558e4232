package shell

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// LookPath finds a developer's tool, such as python3 or git. On a Mac, those in /usr/bin are
// stubs: without the Command Line Tools they fail, and each run opens a window that offers them.
func LookPath(program string) (string, error) {
	if runtime.GOOS == "darwin" {
		return lookPastStubs(program, "/usr/bin")
	}
	return lookPastStubs(program, "")
}

func lookPastStubs(program, stubs string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is not installed", program)
	}
	if filepath.Dir(path) != stubs {
		return path, nil
	}
	// This opens no window. After an upgrade of macOS it may name a folder that has gone.
	tools, err := exec.Command(filepath.Join(stubs, "xcode-select"), "--print-path").Output()
	if err == nil {
		_, err = exec.LookPath(filepath.Join(strings.TrimSpace(string(tools)), "usr/bin", program))
	}
	if err != nil {
		return "", fmt.Errorf("%s is not installed: %s is only a stub until you run `xcode-select --install`", program, path)
	}
	return path, nil
}
