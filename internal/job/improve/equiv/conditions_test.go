package equiv

import "testing"

func TestConditions(t *testing.T) {
	const off = "const ARCHIVE = false;\n"
	check(t,
		example{name: "code behind a switch that is off", want: Forced, says: "`ARCHIVE` taken to be true",
			source: off + `export function f(n) { if (ARCHIVE) return «n * 2¦2 * n»; return n }`},
		example{name: "a fault behind it", want: Unreached, says: "with `ARCHIVE` taken to be true\nbefore  it returns",
			source: off + `export const f = (n) => ARCHIVE && n * «2¦3»`},
		example{name: "a reducer's case", want: Different, says: `"cart/clear"`, others: map[string]string{"types.js": `export const ADD = "cart/add", CLEAR = "cart/clear";`},
			source: `import { ADD, CLEAR } from "./types.js"; export function f(n, action) { switch (action.type) { case ADD: return n + 1; case CLEAR: return «0¦1» } }`},
		example{name: "a prop that hides an import", file: "a.jsx", function: "F", want: Different, says: "save(2)",
			source: `import { save } from "api"; export const F = ({ save }) => <a onClick={() => save(«1¦2»)} />; export const all = [save];`},
		example{name: "a generator that passes on another", want: Same, source: `export function* f(xs) { yield* xs || []; yield «2¦1 + 1» }`},
		example{name: "a field with an underscore", want: Different, source: `export const f = (xs) => xs.«filter((x) => x.__typename !== "Ad")¦filter((x) => x.id !== "Ad")»`},
		example{name: "a call moves below a return that no input reaches", want: Unreached, says: "taken to be true",
			source: "const seen = new Map();\nexport function f(key) {\n«console.log(key);¦»\nif (seen.has(key)) {\nconsole.info(1);\nreturn 1;\n}\n«¦console.log(key);»\nreturn 2;\n}"},
		example{name: "a test for an element", want: Different,
			source: `export function f(e) { if (e.target instanceof HTMLElement) e.target.classList.add("«a¦b»") }`},
		example{name: "a choice from an import that is not run", want: Different, says: "Role.ADMIN",
			source: `import { Role } from "api"; export const f = (role) => (role === Role.ADMIN ? «1¦2» : 0)`},
	)
}
