package contract

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/job/contract/shape"
	"mechanic/internal/text/fence"
)

// breaking returns nil if the changes cannot be judged.
func (d *drift) breaking() *bool {
	if d.Verdict() == shape.Unjudged {
		return nil
	}
	return new(d.Verdict() == shape.Breaking)
}

var verdictWords = map[shape.Verdict]string{shape.Breaking: "breaking", shape.Compatible: "not breaking", shape.Unjudged: "not judged"}

// grades lists the verdict on each change, the gravest first.
func (d *drift) grades() string {
	const most = 20
	if len(d.Grades) == 0 {
		return ""
	}
	grades := slices.SortedStableFunc(slices.Values(d.Grades), func(a, b shape.Grade) int { return int(b.Verdict) - int(a.Verdict) })
	var lines []string
	for _, g := range grades[:min(len(grades), most)] {
		lines = append(lines, fmt.Sprintf("%-12s  %s %s", verdictWords[g.Verdict], g.Where, g.What))
	}
	if len(grades) > most {
		lines = append(lines, fmt.Sprintf("… and %d more", len(grades)-most))
	}
	return fence.Code("", strings.Join(lines, "\n"))
}
