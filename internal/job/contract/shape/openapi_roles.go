package shape

import (
	"slices"
	"strings"
)

// role is what a value is in an OpenAPI description or a JSON Schema.
type role uint8

const (
	noRole role = iota
	prose       // which only tells a person something
	description
	components
	pathItems
	webhooks
	pathItem
	operation
	parameters
	definitions // a map of names to schemas, responses, media types or headers
	properties
	alternatives
	// definition is a schema, or a parameter, body, response, media type or header, whose keys mean what a schema's do.
	definition
)

// anyKey stands for every key that a table does not list, and for a list's items.
const anyKey = ""

// roleInside gives the role of what each key holds.
var roleInside = map[role]map[string]role{
	description: {"paths": pathItems, "webhooks": webhooks, "components": components, "definitions": definitions, "parameters": definitions, "responses": definitions},
	components:  {"schemas": definitions, "parameters": definitions, "responses": definitions, "requestBodies": definitions, "headers": definitions, "pathItems": pathItems},
	pathItems:   {anyKey: pathItem},
	webhooks:    {anyKey: pathItem},
	pathItem: {"parameters": parameters, "get": operation, "put": operation, "post": operation, "delete": operation,
		"options": operation, "head": operation, "patch": operation, "trace": operation, "query": operation},
	operation:    {"parameters": parameters, "requestBody": definition, "responses": definitions},
	parameters:   {anyKey: definition},
	definitions:  {anyKey: definition},
	properties:   {anyKey: definition},
	alternatives: {anyKey: definition},
	definition: {"schema": definition, "items": definition, "additionalProperties": definition, "properties": properties, "patternProperties": properties,
		"content": definitions, "headers": definitions, "$defs": definitions, "definitions": definitions, "oneOf": alternatives, "anyOf": alternatives, "allOf": parameters},
}

// inside returns the role of what is under a key.
func (r role) inside(key string) role {
	isKeyword := roleInside[r][anyKey] == noRole // and not a name that the author chose
	if r == prose || isKeyword && (slices.Contains(docKeys, key) || slices.Contains(proseKeys, key)) {
		return prose
	}
	return lookUp(roleInside[r], key)
}

var proseKeys = strings.Fields("title info tags externalDocs deprecated x-codeSamples x-tagGroups")

func lookUp[T any](table map[string]T, key string) T {
	if found, listed := table[key]; listed {
		return found
	}
	return table[anyKey]
}

// roleOf tells a document's standard by its keys.
func roleOf(document *value) role {
	has := func(kind kind, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return document.at(key) != nil && document.at(key).kind == kind })
	}
	switch dialect := document.at("$schema"); {
	case document.at("openapi") != nil, document.at("swagger") != nil:
		return description
	case dialect != nil && strings.Contains(dialect.text, "json-schema.org"), has(object, "properties", "$defs", "definitions"), has(list, "enum", "required", "oneOf", "anyOf", "allOf"):
		return definition
	}
	return noRole
}

// direction is which way a value travels, as a client sees it.
type direction uint8

const (
	request direction = 1 << iota
	response
)

type usage struct {
	role      role
	direction direction
}

// node is a value, with the file against which its $ref is resolved.
type node struct {
	*value
	file string
}

// follow returns what a node's $ref leads to. Its value is nil if there is none.
func (c *Contract) follow(n node) node {
	if n.ref() == "" {
		return node{}
	}
	if at := c.locate(target(n.file, n.ref())); at != nil {
		return node{c.documents.at(at...), at[0]}
	}
	return node{}
}

// resolve follows a node's $ref to its end, or as far as it can.
func (c *Contract) resolve(n node) node {
	for hops := 0; hops < mostHops && c.follow(n).value != nil; hops++ {
		n = c.follow(n)
	}
	return n
}

// usages finds how each value is used. A schema that several operations share may travel both ways.
func (c *Contract) usages() map[*value]usage {
	all := map[*value]usage{}
	var visit func(n node, u usage, sent direction)
	visit = func(n node, u usage, sent direction) {
		if n.value == nil || u.role == noRole || n.kind < list && u.role != prose {
			return
		}
		if u.role == definition && u.direction != 0 {
			u.direction = n.restrict(u.direction)
		}
		known, seen := all[n.value]
		if seen && (u.role == prose || known.role != prose && u.direction&^known.direction == 0) {
			return
		}
		all[n.value] = usage{u.role, u.direction | known.direction}
		visit(c.follow(n), u, sent)
		if u.role == webhooks { // the server is the one that sends
			sent = response
		}
		for i, item := range n.items {
			key := anyKey
			if n.kind == object {
				key = n.keys[i]
			}
			inner := usage{u.role.inside(key), u.direction}
			switch {
			case inner.role == prose && c.files[n.file].Refers == nil: // it leads to no other file, and may be most of this one
				continue
			case inner.role == prose:
				inner.direction = 0
			case u.role == operation && key == "responses":
				inner.direction = (request | response) &^ sent
			case u.role == operation, u.role == pathItem && key == "parameters":
				inner.direction = sent
			}
			visit(node{item, n.file}, inner, sent)
		}
	}
	for _, start := range c.starts(nil) {
		document := c.documents.at(start...)
		visit(node{document, start[0]}, usage{role: roleOf(document)}, request)
	}
	return all
}

// restrict leaves out the way in which a readOnly or writeOnly property does not travel.
func (v *value) restrict(d direction) direction {
	if v.at("readOnly").isTrue() {
		return response
	} else if v.at("writeOnly").isTrue() {
		return request
	}
	return d
}

func (v *value) isTrue() bool { return v != nil && v.kind == literal && v.text == "true" }
