package suspect

import (
	"math"
)

// score weighs all that is known of each unit. The weights were chosen on real fixes, and the result changes little near them.
func (p *program) score(testFile string) {
	const (
		callee, helper            = 0.6, 0.5 // what a unit passes on to those that it uses: of its reach, and of its score
		reach, likeness           = 0.35, 0.65
		namesakeFile, notFunction = 1.5, 0.5
		roomyTokens, sizeWeight   = 300, 0.15
	)
	p.spread(func(u *unit) *float64 { return &u.reach }, callee)
	tested := subject(testFile)
	for _, u := range p.units {
		if u.module.isTest {
			continue
		}
		u.score = reach*u.reach + likeness*u.likeness + u.reach*u.likeness
		if u.module.subject == tested {
			u.score *= namesakeFile
		}
	}
	// A function's fault is often in its helper, whose words are its own.
	p.spread(func(u *unit) *float64 { return &u.score }, helper)
	for _, u := range p.units {
		if !u.isFunction {
			u.score *= notFunction
		}
		// More code has room for more faults.
		u.score *= math.Pow(min(float64(u.last-u.first+1)/roomyTokens, 1), sizeWeight)
	}
	p.promoteSoleCallee()
	for _, u := range p.units {
		u.score += u.seen
	}
}

// promoteSoleCallee puts first the function that the tests call, if they call only one.
func (p *program) promoteSoleCallee() {
	const margin = 1.01
	var callees []*unit
	best := 0.0
	for _, u := range p.units {
		if !u.module.isTest && u.isFunction && u.direct {
			callees = append(callees, u)
		}
		best = max(best, u.score)
	}
	if len(callees) == 1 {
		callees[0].score = best * margin
	}
}
