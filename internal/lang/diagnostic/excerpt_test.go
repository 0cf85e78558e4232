package diagnostic

import (
	"strings"
	"testing"

	"mechanic/internal/shell"
)

func TestHeadlineAndExcerptFindTheCauseInARealRunnersOutput(t *testing.T) {
	const script = `const test = require("node:test");
		for (let i = 0; i < 50; i++) test("fine " + i, () => {});
		test("keeps age", () => require("node:assert").equal(1, 2, "age was lost"));`
	for _, reporter := range []string{"tap", "spec"} {
		result, _ := shell.Run(t.Context(), shell.Command{Args: []string{"node", "--test-reporter=" + reporter, "-"}, Stdin: strings.NewReader(script)})
		digest := Excerpt(result.Output, 600)
		if !strings.Contains(Headline(result.Output), "age was lost") || !strings.Contains(digest, "age was lost") || len(digest) > 800 {
			t.Errorf("%s: %q\n%s", reporter, Headline(result.Output), digest)
		}
	}
	if got := Headline("10%\r20%\rFAIL keeps age\r\n"); got != "FAIL keeps age" {
		t.Errorf("after a progress bar: %q", got)
	}
	for want, preamble := range map[string]string{
		"npm error notarget No matching version found for cart@1.1.9.": "npm error code ETARGET\n",
		"npm error ssh: Could not resolve hostname example.com":        "npm error code 128\nnpm error An unknown git error occurred\nnpm error command git ls-remote example.com:cart\n",
	} {
		if got := Headline(preamble + want + "\nnpm error\n"); got != want {
			t.Errorf("after npm's preamble: %q", got)
		}
	}
	if Headline("") != "" || Excerpt("", 100) != "" {
		t.Error("no output has a cause")
	}
}
