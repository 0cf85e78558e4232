package equiv

import "testing"

func TestLoading(t *testing.T) {
	const hoist = "import { Splitter } from './b.js';\n«¦const one = new Splitter();\n»export const f = (s) => «new Splitter()¦one».split(String(s));\n"
	const inPage = "export const g = () => window.name;\n"
	others := map[string]string{"b.js": `export class Splitter { split(s) { return [...s] } }
		export const next = (n) => n + 1;
		export const dark = () => localStorage.getItem("theme") !== null;`}
	check(t,
		example{name: "an import of a component reads storage", file: "a.jsx", function: "F", want: Same, others: others,
			source: "import { dark } from './b.js';\nexport const F = () => <b>{«dark() ? 1 : 0¦Number(dark())»}</b>;"},
		example{name: "a file for a page makes many calls as it loads", want: Same, others: others,
			source: "import { next } from './b.js';\nlet day = 0;\nwhile (day < 700) day = next(day);\nexport const f = (n) => «n * day¦day * n»;\n" + inPage},
		example{name: "an object is made once", pass: "efficiency", want: Intended, says: "fewer calls", others: others, source: hoist},
		example{name: "an object is made once in a page", pass: "efficiency", want: Intended, says: "fewer calls", others: others, source: hoist + inPage},
		example{name: "a new call that saves none", pass: "efficiency", want: Different, says: "loading the file", others: others,
			source: "import { next } from './b.js';\n«¦const two = next(1);\n»export const f = (n) => n * «2¦two»;"},
	)
}
