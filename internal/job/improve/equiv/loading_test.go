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
		example{name: "the environment is read once", want: Same,
			source: "«¦const mode = process.env.MODE;\n»export const f = (n) => («process.env.MODE¦mode» ? n : 0);"},
		example{name: "a constant that is another on another day", want: Different, says: "word is ",
			source: "const word = ['abc'].at(0);\nexport const f = () => «[...word]¦[...new Set(word)]».length;"},
		example{name: "an imported one", want: Different, says: "word is ", others: map[string]string{"b.js": "export const word = ['abc'].at(0);"},
			source: "import { word } from './b.js';\nexport const f = () => «[...word]¦[...new Set(word)]».length;"},
		example{name: "a constant takes the place of its value", want: Same, source: "const most = Math.max(5, 1);\nexport const f = (n) => [most, n * «5¦most»];"},
		example{name: "imported data that is first read late", want: Same, others: map[string]string{"b.js": "export const one = ['x'], two = ['y'];"},
			source: "import { one, two } from './b.js';\nexport const f = (s) => (s === 'late' ? «two.concat(s)¦[...two, s]» : one);"},
		example{name: "one file under two names", want: Same, others: map[string]string{"b.js": others["b.js"], "lib/c.js": "«¦import { next } from '../b'; export const twice = (n) => next(next(n));»"},
			source: "import { «next¦twice» } from '«./b.js¦./lib/c.js»';\nexport const f = (n) => «next(next(n))¦twice(n)»;"},
	)
}
