package config

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"mechanic/internal/testenv"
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
	var root schema
	_ = json.Unmarshal(Schema(), &root)
	var visit func(s *schema)
	visit = func(s *schema) {
		for name, property := range s.Properties {
			if visit(property); !strings.Contains(manual, name+"`") && !strings.Contains(manual, `"`+name+`"`) {
				t.Errorf("no page names the key %q", name)
			}
		}
		if s.Items != nil {
			visit(s.Items)
		}
	}
	visit(&root)
}
