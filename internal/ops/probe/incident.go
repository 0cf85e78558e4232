package probe

import (
	"fmt"
	"time"

	"mechanic/internal/task"
)

// One bad result is often a deploy or a wake from sleep, and one good one a lull.
const badToOpen, goodToClose = 3, 2

// Incident is news of a probe that stayed bad, or of its recovery.
type Incident struct {
	Probe     task.Probe
	Recovered bool
	Since     time.Time // of the first bad result
}

// Title is the news in a line. Probe.Detail says the rest.
func (i Incident) Title() string {
	if i.Recovered {
		return fmt.Sprintf("%s recovered after %s", i.Probe.Name, rough(i.Probe.At.Sub(i.Since)))
	}
	return fmt.Sprintf("%s is %s", i.Probe.Name, i.Probe.State)
}

// undecided reports whether the last result is at odds with what has been announced.
func (p *probe) undecided() bool { return p.Last.State.Bad() != p.Open }

// announce opens or closes an incident, if the streak is long enough.
func (p *probe) announce() (Incident, bool) {
	if !p.undecided() || p.Open && p.Streak < goodToClose || !p.Open && p.Streak < badToOpen {
		return Incident{}, false
	}
	p.Open = !p.Open
	return Incident{Probe: p.Last, Recovered: !p.Open, Since: p.BadSince}, true
}
