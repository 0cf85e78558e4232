package shape

import (
	"maps"
	"slices"
	"strconv"

	"mechanic/internal/job/contract/shape/schema"
)

// Verdict says whether a change breaks a consumer that was written before it. A greater one outweighs a lesser.
type Verdict uint8

const (
	Compatible Verdict = iota
	Unjudged
	Breaking
)

// Grade is the verdict on one change.
type Grade struct {
	Verdict Verdict
	Where   string // "User.name"
	What    string // "is removed"
}

// Verdict is that of all the changes together.
func (d Difference) Verdict() Verdict {
	if len(d.Grades) == 0 {
		return Unjudged
	}
	return slices.MaxFunc(d.Grades, func(a, b Grade) int { return int(a.Verdict) - int(b.Verdict) }).Verdict
}

func (c *comparison) grade(verdict Verdict, where, what string) {
	c.Grades = append(c.Grades, Grade{verdict, where, what})
}

func breaksIf(holds bool) Verdict {
	if holds {
		return Breaking
	}
	return Compatible
}

// gradeTyped grades a change in a document that follows no standard, so that only its kind is known.
func gradeTyped(c Change) (Verdict, string) {
	switch c.Kind {
	case Added:
		if _, optional := c.New.Facts["default"]; c.New.Facts["required"] == "true" && !optional {
			return Breaking, "is added, and must be given"
		}
		return Compatible, "is added"
	case Removed:
		return Breaking, "is removed"
	case Renamed:
		return Breaking, "is renamed to " + c.New.Name
	case Retyped:
		return Breaking, "changes from " + c.Old.Type + " to " + c.New.Type
	case Nested:
		return Breaking, "moves into " + c.New.Name
	}
	return Unjudged, "changes"
}

// gradeDecl grades what happened to a declaration, apart from its members. Either version may be nil.
func gradeDecl(old, now *schema.Decl) (Verdict, string) {
	switch {
	case old == nil && mustBeGiven(now):
		return Breaking, "is added, and must be given"
	case old == nil:
		return unjudgedIf(now.Kind == schema.Statement && !now.Harmless), "is added"
	case now == nil && old.Kind <= schema.Settings:
		return unjudgedIf(!old.Harmless), "is removed"
	case now == nil:
		return Breaking, "is removed"
	case old.Name != now.Name:
		return Breaking, "is renamed to " + now.Name
	case old.Scope != now.Scope:
		return Breaking, "moves to another package"
	case old.Type != now.Type:
		return Breaking, "changes from " + old.Type + " to " + now.Type
	case mustBeGiven(now) && !mustBeGiven(old):
		return Breaking, "must now be given"
	}
	verdict, what := Compatible, "changes"
	for _, fact := range changedFacts(old, now) {
		if v, w := gradeFact(fact, old.Facts[fact], now.Facts[fact], now.Use); v >= verdict {
			verdict, what = v, w
		}
	}
	return verdict, what
}

func unjudgedIf(holds bool) Verdict {
	if holds {
		return Unjudged
	}
	return Compatible
}

func mustBeGiven(d *schema.Decl) bool {
	return d.Use&schema.Written != 0 && d.Facts[schema.Required] != "" && d.Facts[schema.Default]+d.Facts[schema.Computed] == ""
}

func changedFacts(old, now *schema.Decl) []string {
	facts := slices.AppendSeq(slices.Collect(maps.Keys(old.Facts)), maps.Keys(now.Facts))
	slices.Sort(facts)
	return slices.DeleteFunc(slices.Compact(facts), func(fact string) bool { return old.Facts[fact] == now.Facts[fact] })
}

func gradeFact(fact, old, now string, use schema.Use) (Verdict, string) {
	switch fact {
	case schema.Required:
		if now == "" {
			return breaksIf(use&schema.Read != 0), "may now be null"
		}
		return breaksIf(use&schema.Written != 0), "may no longer be null"
	case schema.Default, schema.Computed:
		return Compatible, "has another default"
	case schema.Deprecated:
		return Compatible, "changes in whether it is deprecated"
	case schema.Wire:
		return Breaking, "changes from " + old + " to " + now
	case schema.Size:
		was, _ := strconv.Atoi(old)
		if is, _ := strconv.Atoi(now); now == "" || old != "" && is > was {
			return Compatible, "holds more"
		}
		return Breaking, "holds less"
	}
	return Unjudged, "changes"
}
