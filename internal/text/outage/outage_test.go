package outage

import (
	"strings"
	"testing"
)

func TestEveryWordingIsFoundAnywhereInALine(t *testing.T) {
	for _, o := range outages {
		texts := append([]string{}, o.codes...)
		for _, phrase := range o.phrases {
			texts = append(texts, phrase, strings.ToUpper(phrase))
		}
		for _, text := range texts {
			if In(text) == "" || In("größe: "+text+" (retrying)") == "" {
				t.Errorf("%q is not found", text)
			}
		}
	}
	if name := In("FileNotFoundError: the connection was not refused"); name != "" {
		t.Errorf("found %q where there is none", name)
	}
}
