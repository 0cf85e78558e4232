package equiv

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/shell"
	"mechanic/internal/task"
)

// example is a file in which «old¦new» marks the change.
type example struct {
	name, file, function, source string
	pass                         string
	want                         Verdict
	says                         string // somewhere in the check
	apart                        []string
	others                       map[string]string
}

func sides(source string) (before, after string) {
	for rest := source; rest != ""; {
		same, marked, _ := strings.Cut(rest, "«")
		marked, rest, _ = strings.Cut(marked, "»")
		old, changed, _ := strings.Cut(marked, "¦")
		before, after = before+same+old, after+same+changed
	}
	return before, after
}

func (e example) compare(t *testing.T, ordering time.Duration) Result {
	root := t.TempDir()
	before, after := sides(e.source)
	edited := map[string]File{}
	for name, source := range e.others {
		old, changed := sides(source)
		if old != changed {
			edited[name] = File{After: []byte(changed)}
		}
		if old != "" {
			testenv.Write(t, root, map[string]string{name: old})
		}
		if old != changed && old != "" {
			edited[name] = File{Before: []byte(old), After: []byte(changed)}
		}
	}
	testenv.Write(t, root, map[string]string{e.file: before})
	if err := os.Symlink(testenv.NodeModules(t), filepath.Join(root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	tests := map[string][]byte{}
	for name, content := range e.others {
		if strings.Contains(name, ".test.") {
			tests[name] = []byte(content)
		}
	}
	c := Case{Root: root, Path: e.file, Before: []byte(before), After: []byte(after), Function: e.function, Pass: e.pass, Others: edited, Apart: e.apart, Tests: tests, Limit: ordering}
	return Compare(t.Context(), c, shell.Run)
}

func check(t *testing.T, examples ...example) {
	t.Parallel()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			if e.file == "" {
				e.file = "a.js"
			}
			if e.function == "" {
				e.function = "f"
			}
			result := e.compare(t, time.Minute)
			got := result.Check()
			t.Log(got.Summary, "\n", got.Output)
			if result.Verdict != e.want || !strings.Contains(got.Summary+got.Output, e.says) {
				t.Errorf("got %q, want %q saying %q", result.Verdict, e.want, e.says)
			}
		})
	}
}

func TestValues(t *testing.T) {
	check(t,
		example{name: "a loop becomes reduce in a private function", want: Same,
			source: `function f(items) { «let t = 0; for (let i = 0; i < items.length; i++) t += items[i].price * 2; return t¦return items.reduce((t, i) => t + i.price * 2, 0)» }`},
		example{name: "a boundary far from zero", want: Different, says: "f(4096)",
			source: "const LIMIT = 64 * 64;\r\nexport const f = (n) => n «>¦>=» LIMIT ? 'big' : 'small'"},
		example{name: "the length of a string", want: Different, source: `exports.f = function (s) { return s.trim().length «<¦<=» 280 }`},
		example{name: "a type's fields", file: "a.ts", want: Different, says: "{tier: ",
			source: `interface C { tier: "gold" | "basic"; years: number }
				export function f(c: C): number { return c.tier === "gold" «&&¦||» c.years > 2 ? 1 : 0 }`},
		example{name: "an argument is sorted in place", want: Different, says: "xs", source: `export const f = (xs) => «[...xs]¦xs».sort()[0]`},
		example{name: "the argument in place of a copy", want: Different, says: "‹xs›", file: "a.ts", source: `export const f = (xs: number[]) => «xs.slice()¦xs»`},
		example{name: "the module's own state", want: Different, says: "leaves hits", source: `let hits = 0; export function f(a) { «hits++;¦» return a }`},
		example{name: "a returned closure", want: Different, source: `export default function f(a) { return (b) => a «+¦-» b }`},
		example{name: "a generator", want: Different, source: `export function* f(n) { for (let i = «0¦1»; ; i++) yield i }`},
		example{name: "a result that is no longer frozen", want: Different, says: "frozen", source: `export const f = (a) => «Object.freeze¦Object»({ a })`},
		example{name: "the bytes of a buffer", want: Different, says: "ArrayBuffer [", source: `export const f = (n) => Uint8Array.of(n «+¦-» 1).buffer`},
		example{name: "another way of rounding", file: "a.ts", want: Different, source: `export const f = (p: number) => «p¦(Math.round(p * 100) / 100)».toFixed(2)`},
		example{name: "what headers hold", want: Different, says: `Headers [["a", "2"]]`, source: `export const f = () => new Headers({ a: "«1¦2»" })`},
		example{name: "a response's status", want: Different, says: "Response(404", source: `export const f = () => new Response("", { status: «400¦404» })`},
		example{name: "local time", file: "a.ts", want: Different, source: `export const f = (d: Date) => d.«getDate¦getUTCDate»()`},
		example{name: "time and chance", want: Same, source: `export const f = () => «Date.now() + Math.random()¦Math.random() + new Date().getTime()»`},
		example{name: "a loop that never ends", want: Different, says: "does not finish", source: `export function f(n) { let i = 0; while (i < 3) «i++¦n++»; return i }`},
	)
}

func TestMethods(t *testing.T) {
	const cart = `export class Cart { #items: number[] = []; count = 0
		add(n: number) { this.#items.push(n); this.count++ }
		`
	check(t,
		example{name: "the same", file: "a.ts", function: "Cart.total", want: Same,
			source: cart + `total() { «let t = 0; for (const n of this.#items) t += n; return t¦return this.#items.reduce((t, n) => t + n, 0)» } }`},
		example{name: "a private field", file: "a.ts", function: "Cart.drop", want: Different, says: "this.#items",
			source: cart + `drop() { this.#items.«pop¦shift»() } }`},
		example{name: "an object's method", function: "counter.next", want: Different, says: "{n: 1",
			source: `const counter = { n: 0, next() { «return ++this.n¦return this.n + 1» } }`},
	)
}

func TestCollaborators(t *testing.T) {
	db := map[string]string{"db.js": `import fs from "node:fs"; export const db = { save: (x) => fs.promises.writeFile("written", x) }`}
	const head = `import { db } from "./db.js"; `
	check(t,
		example{name: "then becomes await", want: Same, others: db,
			source: head + `export «function f(id) { return db.load(id).then((row) => row.name) }¦async function f(id) { const row = await db.load(id); return row.name }»`},
		example{name: "a dropped await", want: Different, others: db, says: "settles", source: head + `export async function f(x) { «await¦» db.save(x); return 1 }`},
		example{name: "a dropped await of an argument", want: Different, says: "Promise.", source: `export async function f({ ready }) { «await¦» ready; return 1 }`},
		example{name: "an argument that rejects", want: Different, says: "Promise.reject",
			source: `export async function f(ready) { try { await ready } catch { return «1¦2» } }`},
		example{name: "a static getter of an imported class", function: "Tab.go", want: Same,
			others: map[string]string{"b.js": `export class Base { static get NAME() { throw new Error("no name") } static get KEY() { return "." + this.NAME } }`},
			source: `import { Base } from "./b.js"; class Tab extends Base { static get NAME() { return "tab" } go(n) { return «n * 2¦2 * n» } }; export const key = Tab.KEY`},
		example{name: "order", want: Different, others: db, source: head + `export function f(x) { «db.lock(); db.save(x)¦db.save(x); db.lock()» }`},
		example{name: "a swallowed failure", want: Different, others: db, says: "db.save fails",
			source: head + `export async function f(x) { «await db.save(x)¦try { await db.save(x) } catch { return }» }`},
		example{name: "sync becomes async", want: Different, says: "resolves to", source: `export «¦async» function f(x) { return x }`},
		example{name: "a route's handler", function: "app.get(/a)", want: Different, says: "status(",
			source: `const app = require("express")(); app.get("/a", (req, res) => { if (!req.query.id) return res.status(«400¦404»).end(); res.json({}) })`},
		example{name: "an instance of an import", want: Different, says: "Cache.clear()", others: map[string]string{"c.js": `export class Cache { #m = []; each(f) { this.#m.forEach(f) } clear() { this.#m = [] } }`},
			source: `import { Cache } from "./c.js"; const cache = new Cache(); export function f(g) { «cache.each(g); cache.clear()¦cache.clear(); cache.each(g)» }`},
		example{name: "an inherited method", function: "Job.end", want: Different, says: "Base.tell(", others: map[string]string{"b.js": `export class Base { tell() {} }`},
			source: `import { Base } from "./b.js"; class Job extends Base { end(f) { «this.tell(1); f()¦f(); this.tell(1)» } }`},
		example{name: "an event", function: "Job.end", want: Different, says: `emits ["done"`,
			source: `class Job extends require("events") { end(n) { this.emit("done", n«¦ + 1») } }`},
		example{name: "an import that only computes is run", want: Same, others: map[string]string{"n.ts": `export const twice = (n: number) => n * 2`},
			source: `import { twice } from "./n"; export const f = (n) => twice(n) === 14 ? «"a" + "b"¦["a", "b"].join("")» : ""`},
	)
}

func TestResilience(t *testing.T) {
	const guarded = `export function f(user) { «¦if (!user) return "";» return "Hello " + user.name }`
	check(t,
		example{name: "a crash may be handled", pass: "resilience", want: Intended, says: "before  it crashes with a TypeError\nafter   it returns \"\"", source: guarded},
		example{name: "a false success shows to its end", pass: "resilience", want: Intended, says: `calls console.warn(), then it returns "paid"`,
			source: `export function f(form, api) { «¦if (!form.card) console.warn(); else» api.charge(form.card.token); return "paid" }`},
		example{name: "a guard that changes nothing", pass: "resilience", want: Same, source: `export const f = (n) => [n]«.¦?.»length + n`},
		example{name: "but only by a resilience change", want: Different, says: "crashes with a TypeError", source: guarded},
		example{name: "a deliberate error may be replaced", pass: "resilience", want: Intended, says: "where the old code threw",
			source: `export function f(n) { if (n == null) «throw new TypeError("n")¦return 0»; return n }`},
		example{name: "a response that is not ok", pass: "resilience", want: Intended, says: "when a call fails",
			source: `export async function f(url) { const r = await fetch(url); «¦if (!r.ok) throw new Error("HTTP " + r.status);» return r.json() }`},
		example{name: "a failure that is beside the point", pass: "resilience", want: Intended, says: "on a crash",
			source: `import { log } from "log"; export function f(user) { try { log() } catch {} return user«.¦?.»name }`},
		example{name: "a query that reports an error", file: "a.jsx", function: "F", pass: "resilience", want: Intended, says: "when a call fails",
			source: `import { useCart } from "api"; export function F() { const q = useCart(); «¦if (q.isError) return <i />;» return <b>{String(q.total)}</b> }`},
		example{name: "a query that is only slow", file: "a.jsx", function: "F", pass: "resilience", want: Different,
			source: `import { useCart } from "api"; export function F() { const q = useCart(); «¦if (q.isFetching) return <i />;» return <b>{String(q.total)}</b> }`},
		example{name: "an answer of the wrong form", pass: "resilience", want: Intended, says: "an answer lacks something",
			source: `import { get } from "api"; export async function f() { const r = await get(); «¦if (!Array.isArray(r?.items)) throw new Error("odd");» return r }`},
		example{name: "a mean of nothing", file: "a.ts", pass: "resilience", want: Intended, says: "gave NaN",
			source: `export const f = (xs: string[]) => «¦xs.length === 0 ? 0 : »xs.join("").length / xs.length`},
		example{name: "a time limit on a request", pass: "resilience", want: Intended, says: "adds a safeguard",
			source: `export const f = (url) => fetch(url«¦, { signal: AbortSignal.timeout(5000) }»)`},
		example{name: "an error's own fields", want: Different, says: "the error's response",
			source: `import { get } from "api"; export async function f() { try { await get() } catch (e) { if (e.response?.status === 404) return «1¦2» } }`},
		example{name: "a request made twice", pass: "resilience", want: Different,
			source: `export const f = async () => { «¦await fetch("/pay");» return fetch("/pay") }`},
		example{name: "a guard that also stops good input", pass: "resilience", want: Different,
			source: `export function f(user) { «¦if (!user?.age) return "";» return user.name + user.age }`},
	)
}

func TestEfficiency(t *testing.T) {
	const head = `import { user, cart } from "api"; `
	check(t,
		example{name: "calls made together", pass: "efficiency", want: Intended, says: "calls together",
			source: head + `export async function f(id) { «const u = await user(id), c = await cart(id)¦const [u, c] = await Promise.all([user(id), cart(id)])»; return { u, c } }`},
		example{name: "a call leaves a loop", pass: "efficiency", want: Intended, says: "fewer calls",
			source: head + `export function f(xs) { «¦const u = user();» return xs.map((x) => [x, «user()¦u»]) }`},
		example{name: "a call leaves a loop that logs", pass: "efficiency", want: Intended, says: "fewer calls",
			source: head + `export function f(xs) { «¦const u = user();» return xs.map((x) => [console.log(x), «user()¦u»]) }`},
		example{name: "another argument is no saving", pass: "efficiency", want: Different, source: `export const f = () => document.querySelector("a").scrollIntoView(«true¦false»)`},
		example{name: "a read leaves a loop", pass: "efficiency", want: Intended, says: "a value is missing that the old code crashes on too",
			source: `export function f(xs, q) { «¦const low = q.toLowerCase();» return xs.map((x) => x.name + «q.toLowerCase()¦low») }`},
		example{name: "a guard is lost", pass: "efficiency", want: Different, source: `export const f = (user) => user«?.¦.»name`},
		example{name: "a search becomes a table", file: "a.ts", pass: "efficiency", want: Intended, says: "the same id",
			source: `export const f = (all: { id: number; n: string }[], id: number) => «all.find((x) => x.id === id)¦new Map(all.map((x) => [x.id, x])).get(id)»`},
		example{name: "a library that only computes", pass: "dry", want: Same, others: map[string]string{"tsconfig.json": `{"compilerOptions": {"paths": {"clsx": ["./join.js"]}}}`, "join.js": `export default (...all) => all.filter(Boolean).join(" ")`},
			source: `import clsx from "clsx"; export const f = (on) => «(on ? "a b" : "a")¦clsx("a", on && "b")»`},
		example{name: "a call that only comes earlier", pass: "efficiency", want: Different,
			source: head + `export function f(x) { «console.log(x); user()¦user(); console.log(x)» }`},
		example{name: "fewer calls and another result", pass: "efficiency", want: Different,
			source: head + `export function f(xs) { «¦const u = user(xs[0]);» return xs.map((x) => [x, «user(x)¦u»]) }`},
		example{name: "a dropped await saves nothing", pass: "efficiency", want: Different, source: head + `export async function f(x) { «await¦» user(x); return 1 }`},
		example{name: "nor does another order", pass: "efficiency", want: Different, source: head + `export function f(x) { «user(x); cart(x)¦cart(x); user(x)» }`},
		example{name: "a call that only a failure makes", pass: "efficiency", want: Different, says: "user fails",
			source: head + `export function f(x) { try { user(x) } catch { «cart(x)¦» } }`},
	)
}

func TestEditsOfSeveralPlaces(t *testing.T) {
	const caller = `«¦import { money } from "./lib/money";» export const f = (n) => «"$" + (n / 100).toFixed(2)¦money(n)»`
	check(t,
		example{name: "a helper in a new module", want: Same, source: caller, others: map[string]string{"lib/money.js": `«¦export const money = (n) => "$" + (n / 100).toFixed(2)»`}},
		example{name: "a wrong one", want: Different, source: caller, others: map[string]string{"lib/money.js": `«¦export const money = (n) => "$" + (n / 100).toFixed(1)»`}},
		example{name: "one that calls what its caller did", want: Same, others: map[string]string{"lib/h.js": `«¦import { save } from "../db"; export const h = (x) => save({ x })»`},
			source: `«import { save } from "./db"¦import { h } from "./lib/h"»; export const f = (x) => «save({ x })¦h(x)»`},
		example{name: "another function's lines", want: Same, apart: []string{"g"}, source: "export function f(n) {\nreturn «n * 2¦2 * n»\n}\nexport function g(n) {\nreturn «n * 3¦3 * n»\n}"},
		example{name: "an imported type", file: "src/a.ts", want: Different, says: `tier: "gold"`, source: `import { Member } from "models"; export const f = (m: Member) => «Object.values(m).length¦1»`,
			others: map[string]string{
				"tsconfig.json": `{"compilerOptions": {"baseUrl": "src"}}`, "src/models/index.ts": `export * from "./m"`,
				"src/models/m.ts": `interface Base { tier: "gold" }; export interface Member extends Base { years: number }`,
			}},
	)
}

func TestPages(t *testing.T) {
	const box = `class Box extends HTMLElement { constructor() { super(); this.input = this.querySelector("input") } `
	shared := map[string]string{"shared.js": `const EVENTS = { a: "a", b: "b" }; function publish() {}; class Base extends HTMLElement { open() { this.setAttribute("open", "") } }`}
	check(t,
		example{name: "other calls that leave the same page", function: "Box.show", want: Same,
			source: box + `show(on) { «if (on) this.querySelector(".a").classList.add("on"); else this.querySelector(".a").classList.remove("on")¦this.querySelector(".a").classList.toggle("on", !!on)» } }`},
		example{name: "another element", function: "Box.show", want: Different, says: "with no hidden", source: box + `show() { this.querySelector("«.a¦.b»").removeAttribute("hidden") } }`},
		example{name: "a value", function: "Box.step", want: Different, says: ".value = ", source: box + `step() { if (+this.input.value «<¦<=» +this.input.dataset.max) this.input.value++ } }`},
		example{name: "a listener that a constructor adds", function: "Box.constructor", want: Different, says: "focus",
			source: `class Box extends HTMLElement { constructor() { super(); this.addEventListener("keyup", (e) => { if (e.code === "Escape") this.querySelector("a").«focus¦blur»() }) } }`},
		example{name: "a guard for a missing element", pass: "resilience", want: Intended, says: "the count of ‹#a› is 0", source: `function f() { document.getElementById("a")«.¦?.»remove() }`},
		example{name: "an element that is kept past a redraw", pass: "efficiency", want: Intended, says: "looks up #a",
			source: `function f() { const a = document.getElementById("a"); document.body.querySelector("p").innerHTML = "x"; «document.getElementById("a")¦a»?.focus() }`},
		example{name: "another script's globals", function: "Box.go", want: Different, says: `publish("b"`, others: shared,
			source: `class Box extends Base { go() { this.open(); publish(EVENTS.«a¦b», Shopify.locale + routes.cart_url) } }`},
		example{name: "a global that the markup defines", want: Different, says: "where window.Shopify is {",
			source: `function f() { if («Shopify.designMode¦!Shopify.designMode») document.body.remove() }`},
		example{name: "the same global through window", want: Same, source: `function f(id) { return «Shopify¦window.Shopify».routes.root + id }`},
		example{name: "a form", want: Different, says: "‹form› with", source: `function f() { document.querySelector("form").setAttribute("action", "«/a¦/b»") }`},
		example{name: "no page inherits from the last", want: Same,
			source: `function f() { document.visits = (document.visits ?? 0) + 1; const was = document.cookie; document.cookie = "a=1"; return [was, «1 + 1¦2»] }`},
		example{name: "a property of the document", want: Different, says: "document.visits", source: `function f() { document.visits = «1¦2» }`},
		example{name: "a guard for a part of the browser", function: "Box.copy", pass: "resilience", want: Intended, says: "navigator",
			source: box + `copy() { «¦if (!navigator.clipboard) return;» navigator.clipboard.writeText("a").then(() => this.focus()) } }`},
		example{name: "only an import needs the page", want: Different, says: "it returns 2", others: map[string]string{"l.js": `export const lang = () => document.documentElement.getAttribute("lang")`},
			source: `import { lang } from "./l.js"; export const f = () => lang() + «1¦2»`},
		example{name: "the focus moves before a timer", want: Different, says: "the focus has moved",
			source: `function f() { «¦const was = document.activeElement;» setTimeout(() => «document.activeElement¦was».remove()) }`},
		example{name: "a worker's global", want: Different, says: "caches", source: `export function f() { self.caches.open("«a¦b»") }`},
		example{name: "storage", want: Different, says: "localStorage.setItem", source: `export function f(n) { localStorage.setItem("n", n«¦ + 1») }`},
	)
}

func TestAPageMakesNoRequest(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("got a request for %s", r.URL) }))
	defer server.Close()
	e := example{file: "a.js", function: "f", source: `function f() {
		for (const [tag, more] of [["link", { rel: "preload", as: "fetch" }], ["link", { rel: "stylesheet" }], ["script"], ["img"], ["iframe"]]) {
			const element = document.createElement(tag), url = "` + server.URL + `/" + tag;
			for (const [name, value] of Object.entries({ ...more, href: url, src: url })) element.setAttribute(name, value);
			document.head.append(element);
		}
		return «1 + 1¦2» }`}
	if got := e.compare(t, time.Minute); got.Verdict != Same {
		t.Errorf("got %+v", got)
	}
}

func TestWithoutTheTools(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for source, want := range map[string]string{
		`export const f = (n) => «n * 2¦2 * n»; export const g = () => document.title`: "the same",
		`export const f = () => document.title + «1¦2»`:                                "run `mechanic tools install`",
		`class A extends HTMLElement {}; const f = (n) => «n * 2¦2 * n»`:               "run `mechanic tools install`",
	} {
		if got := (example{file: "a.js", function: "f", source: source}).compare(t, time.Minute).Check(); !strings.Contains(got.Summary, want) {
			t.Errorf("%s: got %q, want %q", source, got.Summary, want)
		}
	}
}

func TestComponents(t *testing.T) {
	const head = `import { useCallback, useContext, useMemo, useState } from "react"; `
	check(t,
		example{name: "the same output", file: "a.tsx", function: "Badge", want: Same,
			source: `export function Badge({ on, label }: { on: boolean; label: string }) { return <p>«{on ? <b>{label}</b> : null}¦{on && <><b>{label}</b></>}»</p> }`},
		example{name: "a zero is rendered", file: "a.jsx", function: "Count", want: Different, says: "<p>0</p>",
			source: `export const Count = ({ items }) => <p>{items.length «> 0¦» && <b>some</b>}</p>`},
		example{name: "a stale memo", file: "a.tsx", function: "Sum", want: Different, says: "the next b",
			source: head + `export function Sum({ a, b }: { a: number; b: number }) { const n = «a + b¦useMemo(() => a + b, [a])»; return <i>{n}</i> }`},
		example{name: "a handler with a stale prop", file: "a.jsx", function: "Buy", want: Different, says: "the next",
			source: head + `export function Buy({ id, onBuy }) { const buy = «() => onBuy(id)¦useCallback(() => onBuy(id), [id])»; return <a onClick={buy} /> }`},
		example{name: "a handler that keeps up", file: "a.jsx", function: "Buy", want: Same,
			source: head + `export function Buy({ id, onBuy }) { const buy = «() => onBuy(id)¦useCallback(() => onBuy(id), [id, onBuy])»; return <a onClick={buy} /> }`},
		example{name: "a handler with a stale context", file: "a.jsx", function: "Buy", want: Different, says: "the next context",
			source: head + `export function Buy({ onBuy }) { const id = useContext(null), buy = «() => onBuy(id)¦useCallback(() => onBuy(id), [onBuy])»; return <a onClick={buy} /> }`},
		example{name: "a hook's stale callback", file: "a.js", function: "useBuy", want: Different, says: "the next argument",
			source: head + `export function useBuy(id) { return «() => fetch(id)¦useCallback(() => fetch(id), [])» }`},
		example{name: "a stale handler given to a hook", file: "a.jsx", function: "Buy", want: Different, says: "the next id",
			source: head + `import { useKey } from "keys"; export function Buy({ id }) { useKey(«() => fetch(id)¦useCallback(() => fetch(id), [])»); return <a /> }`},
		example{name: "a memo that follows only an id", file: "a.jsx", function: "Name", want: Different, says: "the next user",
			source: head + `export function Name({ user }) { return <a>{«user.name¦useMemo(() => user.name, [user.id])»}</a> }`},
		example{name: "a route moves to a component", file: "a.jsx", function: "F", want: Unreached, says: "looks for <Route>",
			source: `import { Routes, Route } from "router"; «¦const Home = () => <Route path="/" />;» export const F = () => <Routes>«<Route path="/" />¦<Home />»</Routes>`},
		example{name: "a long argument while rendering", file: "a.jsx", function: "F", want: Different,
			source: `export const F = ({ get }) => <a>{String(get({ text: "a".repeat(500), n: «1¦2» }))}</a>`},
		example{name: "a form's handler", file: "a.jsx", function: "F", want: Different, says: "<form>.onSubmit",
			source: `export const F = ({ save }) => <form onSubmit={(e) => { «e.preventDefault();¦» save() }} />`},
		example{name: "a select's handler", file: "a.jsx", function: "F", want: Different, says: "<select>.onChange",
			source: `export const F = ({ save }) => <select onChange={(e) => save(e.target.«value¦name»)} />`},
		example{name: "a store's hook gains a selector", file: "a.jsx", function: "Sum", want: Same,
			source: `import { useCart } from "store"; export function Sum() { const «{ n } = useCart()¦n = useCart((s) => s.n)»; return <a>{n * 2}</a> }`},
		example{name: "a selector takes another field", file: "a.jsx", function: "Sum", want: Different,
			source: `import { useCart } from "store"; export function Sum() { const «{ n } = useCart()¦n = useCart((s) => s.m)»; return <a>{n * 2}</a> }`},
		example{name: "markup in a render prop becomes a component", file: "a.jsx", function: "Page", want: Same,
			source: `import { Load } from "ui"; «¦const Wait = ({ n }) => <i>{n}</i>;» export const Page = () => <Load render={() => «<i>{1}</i>¦<Wait n={1} />»} />`},
		example{name: "a spread no longer overrides", file: "a.jsx", function: "Field", want: Different,
			source: `export const Field = ({ rest }) => <input «title="a" {...rest}¦{...rest} title="a"» />`},
		example{name: "a ref is no longer passed on", file: "a.jsx", function: "Field", want: Different, says: "gives its ref",
			source: `import { forwardRef } from "react"; export const Field = forwardRef((props, ref) => <input name={props.name} «ref={ref}¦» />)`},
		example{name: "a memo of what a hook selects", file: "a.jsx", function: "Sum", want: Same,
			source: head + `import { useStore } from "store"; export function Sum() { const n = useStore((s) => s.cart.size); return <a>{«n * 2¦useMemo(() => n * 2, [n])»}</a> }`},
		example{name: "memo around the export", file: "a.jsx", function: "Tag", want: Same,
			source: `«¦import { memo } from "react";» const Tag = ({ label }) => <b>{label}</b>; export default «Tag¦memo(Tag)»`},
		example{name: "a memo that overlooks a prop", file: "a.jsx", function: "Tag", want: Different, says: "the next n",
			source: `«¦import { memo } from "react";» const Tag = ({ label, n }) => <b>{label}{n}</b>; export default «Tag¦memo(Tag, (a, b) => a.label === b.label)»`},
		example{name: "a memo that saves calls", file: "a.jsx", function: "Tag", pass: "efficiency", want: Same,
			source: head + `import { format } from "money"; export const Tag = ({ n, label }) => <b title={label}>{«format(n)¦useMemo(() => format(n), [n])»}</b>`},
		example{name: "a memo that a handler changes", file: "a.jsx", function: "Pick", want: Different,
			source: head + `export function Pick() { const all = «new Set()¦useMemo(() => new Set(), [])»; return <a onClick={() => { all.add(1) }}>{all.size}</a> }`},
		example{name: "a handler", file: "a.jsx", function: "Step", want: Different, says: "<button onClick=function>2",
			source: head + `export function Step() { const [n, set] = useState(0); return <button onClick={() => set(n + «1¦2»)}>{n}</button> }`},
	)
}

func TestDoubt(t *testing.T) {
	const hashed = `export function f(s) { let h = 0; for (const c of s) h = (h * 31 + c.charCodeAt(0)) | 0; if (h % 999983 === 96354 && s.length === 3) return «1¦2»; return 0 }`
	check(t,
		example{name: "a change that no input reaches", want: Unreached, says: "h % 999983 === 119193", source: strings.Replace(hashed, "96354", "119193", 1)},
		example{name: "unless a test does", want: Different, says: `f("xyz")`, source: strings.Replace(hashed, "96354", "119193", 1),
			others: map[string]string{"a.test.ts": `const word: string = "zyx".split("").reverse().join(""); test("f", () => expect(f(word)).toBe(1))`}},
		example{name: "a boundary that moves unseen", want: Unreached, says: "became `n <= 0`", source: `export const f = (n) => (n «<¦<=» 0 ? 0 : Number(n) || 0)`},
		example{name: "calls that change places unseen", want: Unreached, says: "`seen.add(a)` now comes before `all.push(a)`",
			source: `export function f(a) { const all = [], seen = new Set(); «all.push(a); seen.add(a)¦seen.add(a); all.push(a)»; return [all, seen] }`},
		example{name: "an await that goes unseen", want: Unreached, says: "lost its `await`", source: `export async function f(n) { const a = «await¦» [n]; return a }`},
		example{name: "an operator that changes unseen", want: Unreached, says: "lost its `||`",
			source: `export function f(a) { return Object.isFrozen(a) «||¦&&» !Object.isExtensible(a) ? [a] : a }`},
		example{name: "a number that goes unseen", want: Unreached, says: "n / 3",
			source: `export function f(n) { const part = n / «2¦3»; return typeof part }`},
		example{name: "half a condition that goes unseen", want: Unreached, says: "became `if (n) ",
			source: `export function f(n) { if (n« && typeof Map === "function"¦») return 1; return 0 }`},
		example{name: "a line after one that always throws", want: Unreached, says: "return 2",
			source: `function stop() { throw new Error("no") } export function f(a) { if (!a) return 0; stop(); return «1¦2» }`},
		example{name: "a changed field is no statement", function: "A.f", want: Same, source: `class A { a = 1; b = «1 + 1¦2»; f() { return this.b } }`},
		example{name: "but not with their branches", want: Same,
			source: `export function f(a) { const all = []; «if (a) { all.push(1) } else { all.push(2) }¦if (!a) { all.push(2) } else { all.push(1) }»; return all }`},
		example{name: "a test that is never met", want: Unreached, says: "on every input it returns false",
			source: `export const f = (s) => s.length «>¦<» 2 && Buffer.from(s).toString("hex").slice(3).startsWith("1e7c9d")`},
		example{name: "a file that throws as it loads", want: CannotRun, says: "no config", source: `export const f = () => «1¦2»; throw new Error("no config")`},
		example{name: "code that always crashes", want: CannotRun, says: "missing", source: `export const f = () => missing() + «1¦2»`},
	)
}

func TestTypesThatNameEachOtherStaySmall(t *testing.T) {
	var members strings.Builder
	for i := range 100 {
		fmt.Fprintf(&members, "m%d?: Node; ", i)
	}
	src := []byte("interface Node { " + members.String() + "}\nexport function f(a: Node, b: " + strings.Repeat("{ c?: ", 40) + "1" + strings.Repeat("}", 40) + ") {}")
	j, err := newJob(Case{Root: t.TempDir(), Path: "a.ts", Before: src, After: src, Function: "f"})
	if err != nil || len(task.Encode(j)) > 2<<20 {
		t.Errorf("%d bytes, %v", len(task.Encode(j)), err)
	}
}

func TestTimeLimit(t *testing.T) {
	t.Parallel()
	e := example{file: "a.js", function: "f", source: `export const f = (n) => «n * 2¦2 * n»`}
	if got := e.compare(t, time.Millisecond).Check(); got.Status != task.Unclear || !strings.Contains(got.Summary, "cannot run") {
		t.Errorf("got %+v", got)
	}
}

func TestARunnerThatFailsIsNoPass(t *testing.T) {
	src := []byte("export const f = () => 1")
	for _, err := range []error{nil, shell.ErrNotFound, shell.ErrTimeout, os.ErrPermission} {
		run := func(context.Context, shell.Command) (shell.Result, error) { return shell.Result{}, err }
		if got := Compare(t.Context(), Case{Root: t.TempDir(), Path: "a.js", Before: src, After: src, Function: "f"}, run); got.Verdict != CannotRun {
			t.Errorf("with %v: got %+v", err, got)
		}
	}
}
