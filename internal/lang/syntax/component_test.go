package syntax

import (
	"errors"
	"strings"
	"testing"

	"mechanic/internal/lang/parse"
)

// Each file is valid with "f()" at its §. With "f(;" there, the problem must be at that semicolon.
func TestAScriptIsCheckedWhereverItIs(t *testing.T) {
	c := NewChecker(t.TempDir(), t.TempDir(), t.TempDir())
	defer c.Close()
	for _, file := range [][2]string{
		{"a.vue", "<template>é</template><script>§</script>"},
		{"a.vue", "\ufeff<template>\r\n</template>\r\n<script>\r\na;\r\n§\r\n</script >\r\n"},
		{"a.vue", "<template>\r</template>\r<script>\r// a\r§\r</script>\r"},
		{"a.vue", "<script>export default {}</script>\n<script setup>\nawait a\n§</script>"},
		{"a.vue", "<script setup lang='ts' generic=\"T extends A<B>, U\">\nconst a = <T>b\n§</script>"},
		{"a.vue", "<script lang=tsx>\nconst a: B = <p/>\n§</script>"},
		{"a.vue", "<script lang=\"jsx\">\nconst a = <p>it's</p>\n§</script>"},
		{"a.vue", "<script type=\"text/babel\">§</script>"},
		{"a.vue", "<!-- <script>(</script> -->\n<script src=\"a.js\">(</script><script src=\"b.js\" /><script>§</script>"},
		{"a.vue", "<script type=\"application/json\">{\"a\": 1}</script><script>§</script>"},
		{"a.vue", "<template><template v-if=\"a > b\"><br></template><script>(</script></template><script>§</script>"},
		{"a.vue", "<template><p a=\"</template><script>(\">{{ '</template><script>(' }}</p><i v-pre>{{</i></template><script>§</script>"},
		{"a.vue", "<template lang=\"pug\">\np <template> {{\n</template><docs><script>(</script></docs><script>§</script>"},
		{"a.vue", "<script>const a = '<script>(<\\/script>'\n§</script>"},
		{"a.vue", "<script>§</script><template><p a=\"</template>"},

		{"a.svelte", "<script>\n\texport let a;\n\t$: b = a * 2;\n\t$: { $c = b }\n\t§\n</script>"},
		{"a.svelte", "<script lang=\"ts\" generics=\"T extends { a: B<'c'> }\">let { a }: P = $props(); let b = $state<T>();§</script>"},
		{"a.svelte", "<script module>export { row };§</script>{#snippet row()}{/snippet}"},
		{"a.svelte", "<script context=\"module\" lang=\"ts\">let a</script><script>export { a as class }; let b: 1;§</script>"},
		{"a.svelte", "{#if a < b}<p>it's {a}</p>{:else}<img src={a > b}>{/if}<p>a/b</p><script>§</script>"},
		{"a.svelte", "{@html `<script>(${a}</script>`}<A b=\"c {d ? \"<script>(\" : '>'}\" {...e} /><script>§</script>"},
		{"a.svelte", "<svelte:head><script>(</script></svelte:head><ul><li>a<li>b</ul><Script>(</Script><script>§</script>"},

		{"a.astro", "---\nimport A from 'a';\nconst b: B = await c();\nif (b) return Astro.redirect('/');\n§\n---\n<p>(</p>"},
		{"a.astro", "\ufeff<!-- a -->\r\n---\r\nconst a = `\r\n---\r\n<script>(</script>`; // ---\r\n§\r\n---\r\n"},
		{"a.astro", "--- § ---<p>---</p>"},
		{"a.astro", "<p>\n---\n(\n---\n</p><script>let a: 1;§</script>"},
		{"a.astro", "<head><script is:inline define:vars={{ a: '>' }}>if (a) return;§</script></head>"},
		{"a.astro", "{a.map((b) => { return <><p>it's {b}<br></p><!-- ' --><script>'}';§</script></> })}"},
		{"a.astro", "<A code={`<script>(</script>`} b=`<script>(` />{'<script>('}<pre is:raw>{<script>(</pre><script>§</script>"},
		{"a.astro", "<script type=\"importmap\">{\"a\": 1}</script><script type={a}>(</script><script {...a}>(</script><script set:html={a} /><script>§</script>"},

		{"run", "#!/usr/bin/env -S node --no-warnings --max-old-space-size=4096\n§"},
		{"run", "\ufeff#! /usr/bin/env -S A=1 node --import tsx\r\nlet a: 1;§"},
		{"run", "#!/usr/bin/env -Snode --experimental-strip-types\nlet a: 1;§"},
		{"run", "#!/usr/bin/env -S deno run --allow-net\nlet a: 1 = await b;§"},
		{"run", "#!/usr/bin/env bun\nlet a: B = <p/>;§"},
		{"run", "#!/usr/bin/env -S npx --yes tsx\nlet a: 1;§"},
		{"run", "#!/usr/bin/env python\n§"},
		{"run", "#!/usr/bin/env -S uv run --script\n§"},
	} {
		name, src := file[0], file[1]
		if p, err := c.Verdict(t.Context(), name, []byte(strings.Replace(src, "§", "f()", 1))); p != nil || err != nil {
			t.Errorf("%q is valid, but got %v, %v", src, p, err)
		}
		broken := []byte(strings.Replace(src, "§", "f(;)", 1))
		if p := c.Parse(t.Context(), name, broken); p == nil || p.Offset(WithLF(broken)) != strings.Index(src, "§")+len("f(") {
			t.Errorf("%q: got %v", broken, p)
		}
	}
}

func TestProblemsOfComponents(t *testing.T) {
	c := NewChecker(t.TempDir(), t.TempDir(), t.TempDir())
	defer c.Close()
	for _, file := range [][3]string{
		{"a.vue", "<template></template>\n<script>\na()\n", "2:9: this <script> has no closing tag"},
		{"a.vue", "<script>\nlet a: 1\n</script>", "2:6: "},
		{"a.vue", "<script>\nexport { a }\n</script>", "2:10: "},
		{"a.vue", "<script lang=\"coffee\">-></script>\n<script setup>)</script>", "2:15: "},
		{"a.vue", "<script>\n<<<<<<< HEAD\na\n=======\n>>>>>>> b\n</script>", "2:1: unresolved merge conflict"},
		{"a.svelte", "\n<script>\n\t/(/\n</script>", "3:2: Invalid regular expression"},
		{"a.svelte", "\n<script>" + strings.Repeat("[", 2000) + "</script>", "2:1009: nesting"},
		{"a.astro", "---\nconst a = `b\n---\n<p>`</p>", "3:1: Unterminated"},
		{"a.astro", "---\nconst a = 1\n<h1>b c</h1>", "3:"},
	} {
		if p := c.Parse(t.Context(), file[0], []byte(file[1])); p == nil || !strings.HasPrefix(p.String(), file[2]) {
			t.Errorf("%.80q: got %v, want %s", file[1], p, file[2])
		}
	}
}

func TestScriptsWithNoVerdict(t *testing.T) {
	for _, c := range []struct {
		name, src string
		why       parse.Exemption
	}{
		{"a.vue", "<template><p></template>", parse.NoScript},
		{"a.vue", "<script>a</script><script lang=\"coffee\">-></script>", parse.NoParser},
		{"a.vue", "<script>\n// @flow\nlet a: 1</script>", parse.FlowTypes},
		{"a.svelte", "<script>let a = <%= b %></script>", parse.Template},
		{"run", "#!/usr/bin/env -S node -r coffeescript/register\n->", parse.NoParser},
		{"run", "#!/usr/bin/python\nos.umask(022)\nprint 'a'\n", parse.OtherDialect},
		{"run", "#!/usr/bin/env\n(", parse.NoParser},
	} {
		if p, err := Verdict(t.Context(), c.name, []byte(c.src)); p != nil || !errors.Is(err, c.why) {
			t.Errorf("%q: got %v, %v; want %v", c.src, p, err, c.why)
		}
	}
}

// Quadratic time would take hours over these, and so fail by the test's timeout.
func TestRepeatedMarkupIsReadInLinearTime(t *testing.T) {
	for _, piece := range []string{"{", "{{", "{/[}", "<a b={/[}>", "<a>", "</a>", "<!--", "<a b='", "{<a>", "{<", "<style></style", "<"} {
		for _, name := range []string{"a.vue", "a.svelte", "a.astro"} {
			if p := Parse(name, []byte("<template>"+strings.Repeat(piece, 200_000))); p != nil {
				t.Errorf("%s of %q: got %v", name, piece, p)
			}
		}
	}
}
