package githubtest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"mechanic/internal/dev/testenv"
)

//go:embed cut.cjs
var cutScript string

// description is GitHub's own account of its API, from npm's @octokit/openapi.
type description struct{ *openapi3.T }

var loaded struct {
	sync.Once
	description
	err error
}

func describe(t testing.TB) (description, error) {
	file := filepath.Join(testenv.NodeModules(t), "@octokit/openapi/generated/api.github.com.json")
	loaded.Do(func() {
		args := []string{"-e", cutScript, file}
		for route := range handlers {
			args = append(args, route.path())
		}
		cut, err := exec.Command("node", args...).Output()
		if err != nil {
			loaded.err = fmt.Errorf("read %s: %w; run `make tools`", file, err)
			return
		}
		loaded.T, loaded.err = openapi3.NewLoader().LoadFromData(cut)
	})
	return loaded.description, loaded.err
}

// operation is what the description says of one route.
type operation struct {
	route Route
	spec  *routers.Route
}

func (d description) operation(route Route) operation {
	item := d.Paths.Value(route.path())
	return operation{route, &routers.Route{Spec: d.T, Path: route.path(), PathItem: item, Method: route.method(), Operation: item.GetOperation(route.method())}}
}

func (op operation) checkRequest(req *http.Request) error {
	inPath, parameters := map[string]string{}, op.spec.Operation.Parameters
	for _, p := range parameters {
		inPath[p.Value.Name] = req.PathValue(p.Value.Name)
	}
	for name := range req.URL.Query() {
		if parameters.GetByInAndName("query", name) == nil {
			return fmt.Errorf("GitHub has no parameter %q, and would ignore it", name)
		}
	}
	return openapi3filter.ValidateRequest(req.Context(), &openapi3filter.RequestValidationInput{
		Request: req, PathParams: inPath, Route: op.spec, Options: &openapi3filter.Options{SkipSettingDefaults: true},
	})
}

// anywhere are the statuses that the description leaves out of most operations, though all can give them.
var anywhere = []int{401, 403, 404, 429, 500, 502, 503}

// encode completes an answer's body, and checks it.
func (op operation) encode(a answer) ([]byte, error) {
	response := op.spec.Operation.Responses.Status(a.status)
	switch {
	case response == nil && !slices.Contains(anywhere, a.status):
		return nil, fmt.Errorf("GitHub never answers %d", a.status)
	case response == nil:
		return json.Marshal(a.body)
	case a.body == nil && len(response.Value.Content) == 0:
		return nil, nil
	}
	schema := response.Value.Content.Get("application/json").Schema.Value
	body := complete(schema, a.body)
	if err := schema.VisitJSON(body, openapi3.VisitAsResponse()); err != nil {
		return nil, err
	}
	return json.Marshal(body)
}

// complete adds the hundreds of required fields that mean nothing to a test.
func complete(schema *openapi3.Schema, value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = complete(schema.Items.Value, item)
		}
	case object:
		if options := slices.Concat(schema.AnyOf, schema.OneOf); len(options) > 0 {
			// Of an object's several forms, the one meant is the first that has all its fields.
			return complete(options[max(0, slices.IndexFunc(options, func(s *openapi3.SchemaRef) bool { return hasAll(s.Value, value) }))].Value, value)
		}
		if !hasAll(schema, value) {
			return fmt.Errorf("a field of %v is not GitHub's", value) // which no schema accepts
		}
		for _, name := range schema.Required {
			if _, given := value[name]; !given {
				value[name] = blank(schema.Properties[name].Value)
			}
		}
		for name, field := range value {
			value[name] = complete(schema.Properties[name].Value, field)
		}
	}
	return value
}

func hasAll(schema *openapi3.Schema, value object) bool {
	for name := range value {
		if schema.Properties[name] == nil {
			return false
		}
	}
	return true
}

func blank(schema *openapi3.Schema) any {
	switch {
	case schema.Nullable:
		return nil
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Format == "date-time":
		return "2020-01-01T00:00:00Z"
	case schema.Type.Is("string"):
		return ""
	case schema.Type.Is("boolean"):
		return false
	case schema.Type.Is("array"):
		return []any{}
	case schema.Type.Is("object"):
		return object{}
	}
	return 0
}
