package toolchain

import (
	"regexp"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// readGo reads the compiler's errors and those of go vet, which look alike.
func readGo(r *diagnostic.Reading) {
	problem := regexp.MustCompile(`^(?:vet: )?(?:\./)?([^\s:][^:]*\.go):(\d+):(\d+): (.*)`)
	unindented := regexp.MustCompile(`^[^\t]|^$`)
	for i, line := range r.Lines {
		if !strings.Contains(line, ".go:") {
			continue
		}
		if m := problem.FindStringSubmatch(line); m != nil && m[4] != "too many errors" {
			r.Add(diagnostic.Diagnostic{
				Tool: "go", File: m[1], Line: diagnostic.Number(m[2]), Column: diagnostic.Number(m[3]),
				Message: m[4], Title: line, Detail: r.Block(i, unindented),
			})
		}
	}
	// Counted stays 0, so such a list is never complete: go skips whatever imports a broken package.
}
