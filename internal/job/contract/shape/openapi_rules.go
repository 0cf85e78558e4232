package shape

import (
	"slices"
	"strconv"
)

// effect is what a change does to the values that a contract allows.
type effect uint8

const (
	unknown effect = iota
	harmless
	narrows // which breaks a client that sends them
	widens  // which breaks a client that receives them
	breaks
)

// rule gives the effect of a change to what is under one key. Either value may be nil.
type rule func(old, now *value) effect

func always(e effect) rule { return func(_, _ *value) effect { return e } }

// presence is a rule that looks only at whether there is a value.
func presence(added, removed, changed effect) rule {
	return func(old, now *value) effect {
		if old == nil {
			return added
		} else if now == nil {
			return removed
		}
		return changed
	}
}

var (
	offered    = presence(harmless, breaks, unknown)
	constraint = presence(narrows, widens, unknown)
	identity   = presence(narrows, widens, breaks)
)

// rules grade a change by the role of the value that holds it, and its key. One that has no rule is not judged.
// oasdiff has more rules, but it takes seconds to load a large description, and would slow the start of every command.
var rules = map[role]map[string]rule{
	description:  {"paths": offered, "webhooks": offered, "components": offered, "definitions": offered},
	components:   {"securitySchemes": presence(harmless, unknown, unknown), anyKey: offered},
	pathItems:    {anyKey: offered},
	webhooks:     {anyKey: offered},
	pathItem:     {"parameters": demand, "servers": always(unknown), anyKey: offered},
	operation:    {"parameters": demand, "requestBody": demand, "responses": offered, "operationId": presence(unknown, breaks, breaks)},
	parameters:   {anyKey: demand},
	definitions:  {anyKey: offered},
	properties:   {anyKey: offered}, // the schema's `required` grades one that must be given
	alternatives: {anyKey: presence(widens, narrows, unknown)},
	definition: {
		"type": types, "enum": values, "required": required, "nullable": flag(widens, narrows), "uniqueItems": flag(narrows, widens),
		"format": identity, "const": identity, "in": always(breaks), "name": always(breaks), "pattern": constraint, "multipleOf": constraint,
		"maximum": upper, "maxLength": upper, "maxItems": upper, "maxProperties": upper, "exclusiveMaximum": upper,
		"minimum": lower, "minLength": lower, "minItems": lower, "minProperties": lower, "exclusiveMinimum": lower,
		"properties": offered, "content": offered, "headers": offered, "$defs": offered, "definitions": offered, "additionalProperties": closed,
	},
}

// demand grades a parameter, a list of them, a body, or a part of an allOf. It harms no one to add one that need not be given.
func demand(old, now *value) effect {
	if now == nil {
		return breaks
	} else if old != nil {
		return unknown
	}
	parts := []*value{now}
	if now.kind == list {
		parts = now.items
	}
	e := harmless
	for _, part := range parts {
		if required := part.at("required"); required.isTrue() || required != nil && len(required.items) > 0 {
			return narrows
		} else if part.ref() != "" {
			e = unknown
		}
	}
	return e
}

func flag(on, off effect) rule {
	return func(old, now *value) effect {
		return either(now.isTrue() && !old.isTrue(), on, old.isTrue() && !now.isTrue(), off)
	}
}

// either returns the effect whose condition holds. A change that has both breaks everyone.
func either(first bool, a effect, second bool, b effect) effect {
	switch {
	case first && second:
		return breaks
	case first:
		return a
	case second:
		return b
	}
	return harmless
}

func closed(old, now *value) effect {
	isFalse := func(v *value) bool { return v != nil && v.text == "false" }
	if isFalse(now) {
		return narrows
	} else if isFalse(old) {
		return harmless // a client is expected to ignore what it does not know
	}
	return unknown
}

func required(old, now *value) effect {
	if old.isTrue() || now.isTrue() {
		return flag(narrows, widens)(old, now)
	}
	return either(lacks(old, now), narrows, lacks(now, old), widens)
}

// lacks reports whether one list, which may be nil, lacks an item of another.
func lacks(list, of *value) bool {
	return of != nil && len(of.items) > 0 && (list == nil || len(of.itemsNotIn(list)) > 0)
}

func values(old, now *value) effect {
	if old == nil || now == nil {
		return constraint(old, now)
	}
	return either(lacks(now, old), narrows, lacks(old, now), widens)
}

func types(old, now *value) effect {
	asList := func(v *value) *value {
		if v != nil && v.kind != list {
			v = container(nil, []*value{v})
		}
		if v.lists("number") && !v.lists("integer") {
			v = container(nil, append(slices.Clone(v.items), scalar(text, "integer")))
		}
		return v
	}
	return values(asList(old), asList(now))
}

func upper(old, now *value) effect { return bound(old, now, 1) }
func lower(old, now *value) effect { return bound(old, now, -1) }

// bound grades a limit, which allows more as it moves the way of sign.
func bound(old, now *value, sign float64) effect {
	if old == nil || now == nil || old.kind != number || now.kind != number {
		return constraint(old, now)
	}
	was, _ := strconv.ParseFloat(old.text, 64)
	if is, _ := strconv.ParseFloat(now.text, 64); is*sign > was*sign {
		return widens
	}
	return narrows
}
