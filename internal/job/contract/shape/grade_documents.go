package shape

import (
	"cmp"
	"slices"
	"strings"
)

// documentGrader grades the changes in JSON and YAML. It walks only what differs.
type documentGrader struct {
	*comparison
	usages map[*value]usage // in the new version
	seen   map[[2]*value]bool
}

// gradeScope grades what is at a path whose first key is a file. typed is all that is known if it follows no standard.
func (g *documentGrader) gradeScope(scope []string, typed []Change) {
	if g.usages == nil {
		g.usages, g.seen = g.after.usages(), map[[2]*value]bool{}
	}
	at := func(path []string) (old, now node) {
		return node{g.before.documents.at(path...), scope[0]}, node{g.after.documents.at(path...), scope[0]}
	}
	old, now := at(scope)
	oldHolder, holder := at(scope[:len(scope)-1])
	switch u := g.usages[holder.value]; {
	case g.usages[now.value].role == prose:
		g.grade(Compatible, g.place(scope), "changes")
	case old.value != nil && g.usages[now.value].role != noRole && old.kind == now.kind:
		g.walk(scope, old, now, g.usages[now.value])
	case oldHolder.value != nil && u.role != noRole:
		g.gradeKey(scope[:len(scope)-1], oldHolder, holder, pair{scope[len(scope)-1], old.value, now.value}, u)
	case old.value == nil:
		g.grade(Compatible, g.place(scope), "is added")
	case now.value == nil && !g.before.consumes(scope[0]):
		g.grade(Compatible, g.place(scope), "is no longer referred to")
	case now.value == nil:
		g.grade(Breaking, g.place(scope), "is removed")
	case g.followsStandard(scope[0]): // in a part for which there is no rule
		g.grade(Unjudged, g.place(scope), "changes")
	case len(typed) == 0 || len(typed) > mostClassified:
		g.grade(Unjudged, cmp.Or(g.place(scope), scope[0]), "changes")
		fallthrough
	default:
		for _, change := range typed {
			verdict, what := gradeTyped(change)
			g.grade(verdict, cmp.Or(strings.Trim(change.Record+"."+cmp.Or(change.Old.Name, change.New.Name), "."), scope[0]), what)
		}
	}
}

func (g *documentGrader) followsStandard(file string) bool {
	return roleOf(g.after.documents.at(file)) != noRole || !g.after.consumes(file) && len(g.usages) > 0
}

// walk grades the differences between two objects or two lists.
func (g *documentGrader) walk(path []string, old, now node, u usage) {
	if old.ref() != now.ref() { // what counts is what each leads to
		old, now = g.before.resolve(old), g.after.resolve(now)
		if old.equal(now.value) || old.kind != now.kind || old.ref() != now.ref() {
			g.grade(unjudgedIf(!old.equal(now.value)), g.place(path), "has another $ref")
			return
		}
	}
	if key := [2]*value{old.value, now.value}; !g.seen[key] && len(g.Grades) < mostChanges {
		g.seen[key] = true
		for _, p := range pairs(old.value, now.value) {
			g.gradeKey(path, old, now, p, u)
		}
	}
}

func (g *documentGrader) gradeKey(path []string, oldHolder, holder node, p pair, u usage) {
	path = append(slices.Clip(path), p.key)
	old, now := node{p.before, oldHolder.file}, node{p.after, holder.file}
	inner, rule := u.role.inside(p.key), lookUp(rules[u.role], p.key)
	e := unknown
	switch {
	case inner == prose:
		e = harmless
	case inner != noRole && old.value != nil && now.value != nil && old.kind == now.kind && old.kind >= list:
		g.walk(path, old, now, usage{inner, cmp.Or(g.usages[now.value].direction, u.direction)})
		return
	case u.role == definition && p.key == "required":
		e = rule(g.withoutMoot(oldHolder, holder))
	case rule != nil:
		e = rule(g.before.resolve(old).value, g.after.resolve(now).value)
	}
	verdict, what := e.on(u.direction)
	switch {
	case old.value == nil:
		what = "is added" + what
	case now.value == nil:
		what = "is removed" + what
	default:
		what = "changes" + what
	}
	g.grade(verdict, g.place(path), what)
}

// withoutMoot returns two versions of a schema's `required`, less the names whose coming or going asks nothing of a client:
// a new one that only the server sends, and a lost one whose property is lost too, which has a grade of its own.
func (g *documentGrader) withoutMoot(old, now node) (_, _ *value) {
	without := func(required *value, moot func(name *value) bool) *value {
		if required == nil || required.kind != list {
			return required
		}
		return container(nil, slices.DeleteFunc(slices.Clone(required.items), moot))
	}
	isGone := func(name *value) bool {
		return old.at("properties", name.text) != nil && now.at("properties", name.text) == nil
	}
	isServers := func(name *value) bool {
		return !old.at("required").lists(name.text) && g.after.resolve(node{now.at("properties", name.text), now.file}).at("readOnly").isTrue()
	}
	return without(old.at("required"), isGone), without(now.at("required"), isServers)
}

// on returns the verdict for values that travel one way or both, and the reason. With no direction, what was valid must stay valid.
func (e effect) on(d direction) (Verdict, string) {
	in := map[direction]string{request: " in a request", response: " in a response", request | response: " in requests and responses"}[d]
	switch e {
	case harmless:
		return Compatible, ""
	case narrows:
		return breaksIf(d != response), ", which allows less" + in
	case widens:
		return breaksIf(d&response != 0), ", which allows more" + in
	case breaks:
		return Breaking, ""
	}
	return Unjudged, ""
}
