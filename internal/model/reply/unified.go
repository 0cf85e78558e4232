package reply

import (
	"slices"
	"strings"
)

// parseUnified reads a unified diff's hunks as blocks. Their line numbers are ignored, since models get them wrong.
func parseUnified(reply string) (blocks []block) {
	var search, replace, above []string
	inHunk := false
	end := func() {
		for len(search) > 0 && len(replace) > 0 && search[len(search)-1] == "" && replace[len(replace)-1] == "" {
			search, replace = search[:len(search)-1], replace[:len(replace)-1]
		}
		if !slices.Equal(search, replace) {
			blocks = append(blocks, block{above: above, body: slices.Concat(search, []string{"======="}, replace), dividers: []int{len(search)}, closed: true})
			above = nil
		}
		search, replace, inHunk = nil, nil, false
	}
	lines := strings.Split(strings.ReplaceAll(reply, "\r\n", "\n"), "\n")
	for i, line := range lines {
		header := strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
		switch {
		case header:
			end()
		case strings.HasPrefix(line, "@@"), line == "```diff":
			end()
			inHunk = true
		case !inHunk && strings.HasPrefix(line, "+++ "):
			name, _, _ := strings.Cut(line[len("+++ "):], "\t")
			above, inHunk = []string{strings.TrimPrefix(name, "b/")}, true
		case !inHunk:
			above = append(above, line)
		case strings.HasPrefix(line, "-"):
			search = append(search, line[1:])
		case strings.HasPrefix(line, "+"):
			replace = append(replace, line[1:])
		case line == "" || line[0] == ' ':
			search, replace = append(search, strings.TrimPrefix(line, " ")), append(replace, strings.TrimPrefix(line, " "))
		case line[0] == '\\': // No newline at end of file
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "diff ") || !changesFollow(lines[i:]):
			end()
		default: // a line of context that has lost its space
			search, replace = append(search, line), append(replace, line)
		}
	}
	end()
	return blocks
}

// changesFollow reports whether a hunk has another changed line before its fence or a gap.
func changesFollow(lines []string) bool {
	for _, line := range lines {
		if line == "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "--- ") {
			break
		} else if line[0] == '+' || line[0] == '-' {
			return true
		}
	}
	return false
}
