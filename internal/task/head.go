package task

import (
	"cmp"
	"fmt"
)

// Heads is what was checked out, by the folder of each repository. The project's own is ".".
type Heads map[string]Head

// Head is a commit, and the branch that was at it, if one was checked out.
type Head struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit"`
}

func (h Head) String() string {
	return cmp.Or(h.Branch, fmt.Sprintf("%.10s", h.Commit), "a branch with no commits")
}
