package config

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"mechanic/internal/dev/testenv"
)

func TestSchemaTakesTheShippedConfigAndRefusesMistakes(t *testing.T) {
	var s jsonschema.Schema
	if err := json.Unmarshal(Schema(), &s); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		testenv.Read(t, testenv.Root(), FileName): true, `{"issues": {"api": "https://git.example.com/api/v3"}}`: true,
		`{"repair": {"autoo": true}}`: false, `{"repair": {"interval": "soon"}}`: false, `{"gates": {"sandbox": "no"}}`: false, `{"nodes": [{}]}`: false,
	} {
		var value any
		_ = json.Unmarshal([]byte(text), &value)
		if err := resolved.Validate(value); (err == nil) != valid {
			t.Errorf("%.60s: %v", text, err)
		}
	}
}

func TestTheManualNamesEveryKey(t *testing.T) {
	var manual string
	for _, page := range []string{"configuration", "cascades", "repair", "probes", "models", "gates", "issues", "improve"} {
		manual += testenv.Read(t, testenv.Root(), "docs/"+page+".md")
	}
	eachKey(func(name string, _ *schema) {
		if !strings.Contains(manual, name+"`") && !strings.Contains(manual, `"`+name+`"`) {
			t.Errorf("no page names the key %q", name)
		}
	})
}

func TestEveryKeyHasHelp(t *testing.T) {
	var names []string
	eachKey(func(name string, s *schema) {
		if names = append(names, name); !strings.HasSuffix(s.Description, ".") {
			t.Errorf("%q is described as %q", name, s.Description)
		}
	})
	if !slices.Contains(names, "export") {
		t.Errorf("the walk missed the deepest keys: %v", names)
	}
}

// eachKey visits every property of the schema as it is printed.
func eachKey(visit func(name string, s *schema)) {
	var walk func(s *schema)
	walk = func(s *schema) {
		for name, property := range s.Properties {
			visit(name, property)
			walk(property)
		}
		for _, inner := range append(s.AnyOf, s.Items) {
			if inner != nil {
				walk(inner)
			}
		}
	}
	var root schema
	_ = json.Unmarshal(Schema(), &root)
	walk(&root)
}
