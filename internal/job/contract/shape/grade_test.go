package shape

import (
	"strings"
	"testing"
)

const openAPI = `openapi: 3.1.0
info: {version: "1"}
paths:
  /pets:
    post:
      parameters: [{name: dry, in: query, schema: {type: boolean}}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/In'}}}}
      responses:
        "200": {description: ok, content: {application/json: {schema: {$ref: '#/components/schemas/Out'}}}}
webhooks:
  sold:
    post:
      requestBody: {content: {application/json: {schema: {properties: {by: {enum: [cash]}}}}}}
components:
  parameters:
    Key: {name: key, in: header, required: true}
  schemas:
    In: {required: [a], properties: {a: {type: string, maxLength: 5}, b: {enum: [x, y]}, both: {$ref: '#/components/schemas/Both'}}}
    Out: {required: [c], properties: {c: {type: integer, maximum: 9}, description: {enum: [p, q]}, both: {$ref: '#/components/schemas/Both'}}}
    Both: {required: [e], properties: {e: {type: number}, id: {readOnly: true}}}
`

func TestGradesOfDocuments(t *testing.T) {
	const plain, adHoc = `{properties: {a: {enum: [x]}, b: {}}}`, `{fields: {a: string, b: number}, limit: 1}`
	for _, c := range []struct {
		before, old, now string
		want             Verdict
	}{
		{openAPI, "[a]", "[a, b]", Breaking}, {openAPI, "[a]", "[]", Compatible},
		{openAPI, "[c]", "[c, both]", Compatible}, {openAPI, "[c]", "[]", Breaking},
		{openAPI, "[e]", "[e, id]", Compatible}, {openAPI, "[e]", "[]", Breaking},
		{openAPI, "[x, y]", "[x, y, z]", Compatible}, {openAPI, "[x, y]", "[x]", Breaking},
		{openAPI, "[p, q]", "[p, q, r]", Breaking}, {openAPI, "[p, q]", "[p]", Compatible},
		{openAPI, "[cash]", "[cash, card]", Breaking},
		{openAPI, "maxLength: 5", "maxLength: 4", Breaking}, {openAPI, "maxLength: 5", "maxLength: 6", Compatible},
		{openAPI, "maximum: 9", "maximum: 8", Compatible},
		{openAPI, "type: string", `type: [string, "null"]`, Compatible}, {openAPI, "type: integer", `type: [integer, "null"]`, Breaking},
		{openAPI, "type: string", "type: boolean", Breaking},
		{openAPI, "{c: {", "{new: {type: string}, c: {", Compatible}, {openAPI, "description: {enum: [p, q]}, ", "", Breaking},
		{openAPI, "[{name: dry", "[{name: n, in: query}, {name: dry", Compatible}, {openAPI, "in: query", "in: query, required: true", Breaking},
		{openAPI, "[{name: dry", "[{$ref: '#/components/parameters/Key'}, {name: dry", Breaking},
		{openAPI, "/pets:", "/animals:", Breaking}, {openAPI, "/pets:", "/new: {}\n  /pets:", Compatible},
		{openAPI, "description: ok", "description: fine", Compatible}, {openAPI, `"1"`, `"2"`, Compatible},
		{openAPI, "{$ref: '#/components/schemas/Both'}", "{required: [e], properties: {e: {type: number}, id: {readOnly: true}}}", Compatible},
		{openAPI, "      responses:", "      security: [{key: []}]\n      responses:", Unjudged},
		{plain, "[x]", "[x, y]", Compatible}, {plain, "{properties", "{required: [a], properties", Breaking}, {plain, ", b: {}", "", Breaking},
		{adHoc, "b: number", "b: number, c: string", Compatible}, {adHoc, "b:", "c:", Breaking}, {adHoc, "1", "2", Unjudged},
	} {
		after := strings.ReplaceAll(c.before, c.old, c.now)
		if d := Compare(parsed(t, "a.yaml", c.before), parsed(t, "a.yaml", after), nil); d.Verdict() != c.want || len(d.Grades) == 0 {
			t.Errorf("%q to %q is %s: %v", c.old, c.now, verdicts[d.Verdict()], d.Grades)
		}
	}
}
