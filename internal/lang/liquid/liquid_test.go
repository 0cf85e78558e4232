package liquid_test

import (
	"strings"
	"testing"

	"mechanic/internal/lang/parse"
	"mechanic/internal/lang/syntax"
)

const section = "sections/a.liquid"

var valid = []string{
	"", "{", "a } }} %} { {", "{{}}{{- a -}}", `{{ "{{ a }}" }}{{ 'a' | replace: '{width}', '{%' }}{{ it's }}`,
	"{%- if a -%}{%elsif b%}{% else %}{%-endif-%}",
	"{% case a %}{% when 1 %}{% for b in c %}{% else %}{% endfor %}{% else %}{% endcase %}",
	"{% paginate a by 2 %}{% form 'cart', cart %}{% style %}a{b:{{ c }}}{% endstyle %}{% endform %}{% endpaginate %}",
	"{% raw %}{{ {% if {% endraw %}{% doc %}{% if a %}{% enddoc %}",
	"{% javascript %}if(a){{b:{c}}{% endjavascript %}{% stylesheet %}a{%{% endstylesheet %}{% stylesheet 'scss' %}{% endstylesheet %}",
	"{% comment %}{% if %}{{ a {% comment %}{% endcomment %}{% raw %}{% endcomment %}{% endraw %}{% endcomment %}",
	"{% # it's {% if a %}{%# a\n  # b\n%}{% assign a = '{%' %}",
	"{% liquid\n  # if\n  if a\n\n    comment\n      | if\n    endcomment\n  else\n    liquid echo b\n  endif\n-%}{% liquid %}",
	"{% schema %}\n{\n  // Shopify allows these\n  \"name\": \"{{ a\",\n}\n{% endschema %}{% schema %}{% endschema %}",
	// Other people's tags.
	"{% seo %}{% endpoint %}{% include {{ page.a }} %}{% javascript app %}{% form-field a %}",
	"{% if a %}{% image %}{% image %}{% endimage %}{% feature %}{% when b %}{% endfeature %}{% endif %}",
	"---\ntitle: '{{'\n---\n{% form 'contact' %}{% schema %}",
}

func TestValidTemplates(t *testing.T) {
	for _, src := range valid {
		for _, saved := range []string{src, "\ufeff" + strings.ReplaceAll(src, "\n", "\r\n")} {
			if problem, err := syntax.Verdict(t.Context(), section, []byte(saved)); problem != nil || err != nil {
				t.Errorf("%q: %v, %v", saved, problem, err)
			}
		}
	}
	if problem := syntax.Parse("_includes/a.liquid", []byte("{% form 'contact' %}")); problem != nil {
		t.Errorf("a site's own tag: %v", problem)
	}
}

func TestBrokenTemplates(t *testing.T) {
	for src, want := range map[string]string{
		"é {{ a":          "1:3: this {{ is not closed by }}",
		"{{":              "1:1: this {{ is not",
		"{{ a }\n{{ b }}": "1:1: this {{ is not",
		`<a href="{{ a ">{{ b }}</a><p id="{{c}}">`: "1:10: this {{ is not",
		"{% if a }\n{% endif %}":                    "1:1: this {% is not closed by %}",
		"{% liquid\n  echo a\n<p>{% if b %}":        "1:1: this {% is not",
		"{% %}":                                     "1:1: this tag does not start with a name",
		"{% # a\n b %}":                             "1:1: each line of this comment",
		"\n{% form 'cart' %}":                       "2:1: {% form %} is never closed by {% endform %}",
		"{% raw %}{% endraw":                        "1:1: {% raw %} is never closed",
		"{% comment %}{% a {% endcomment %}":        "1:1: {% comment %} is never closed",
		"{% iff a %}{% endif %}":                    "1:12: {% endif %} has no {% if %} to close",
		"{% else %}":                                "1:1: {% else %} is not inside a block",
		"{% for a in b %}{% elsif c %}{% endfor %}": "1:17: {% elsif %} does not belong in the {% for %} on line 1",
		"{% for a in b %}{% if a %}\n{% endfor %}":  "1:17: {% if %} is not closed by {% endif %} before the {% endfor %} on line 2",
		"{% if a %}\n  {% if b %}\n{% endif %}":     "2:3: {% if %} is never closed",
		"{% liquid\n  if a\n%}{% endif %}":          `2:3: "if" is not closed by "endif" within its {% liquid %} tag`,
		"{% if a %}{% liquid\nendif %}":             `2:1: "endif" has no "if" to close`,
		"{% liquid\n  echo a\n  | upcase\n%}":       "3:3: each line in {% liquid %} must start",
		"{% liquid\ncomment\n%}":                    `2:1: "comment" is never closed`,
		"a\n<<<<<<< HEAD\nb\n=======\n>>>>>>> c\n":  "2:1: unresolved merge conflict",

		"{% schema %}\n{\n  \"a\": 1\n  \"b\": 2\n}\n{% endschema %}": "4:3: the schema is not valid JSON",
		"{% schema %}{\"a\": {{ b }}}{% endschema %}":                 "1:20: the schema is not valid JSON",
	} {
		for _, saved := range []string{src, "\ufeff" + strings.ReplaceAll(src, "\n", "\r\n")} {
			if got := syntax.Parse(section, []byte(saved)); got == nil || !strings.HasPrefix(got.String(), want) {
				t.Errorf("%q: got %v, want %s", saved, got, want)
			}
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	problem := syntax.Parse(section, []byte(strings.Repeat("{% if a %}", 2*parse.MaxNesting)))
	if problem == nil || problem.Message != parse.ErrNesting.Error() {
		t.Errorf("got %v", problem)
	}
}

// A file is parsed as it is typed, so every beginning of one must get an answer.
func TestEveryPrefixHasAVerdict(t *testing.T) {
	for _, src := range valid {
		for n := range len(src) {
			if _, err := syntax.Verdict(t.Context(), section, []byte(src[:n])); err != nil {
				t.Errorf("%q: %v", src[:n], err)
			}
		}
	}
}
