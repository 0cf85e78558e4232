package equiv

import "testing"

func TestWhatAChangeAdds(t *testing.T) {
	const element = "class A extends HTMLElement {\n"
	check(t,
		example{name: "a getter", function: "A.f", want: Same, pass: "dry",
			source: element + "«¦get box() { return this.querySelector('p') }\n»f() { «this.querySelector('p')¦this.box».remove() }\n}"},
		example{name: "a field for an element", function: "A.constructor", want: Unreached, says: "this.box", pass: "efficiency",
			source: element + "constructor() { super(); «this.querySelector('p')¦this.box = this.querySelector('p'); this.box».focus() }\n}"},
		example{name: "a field for the wrong element", function: "A.f", want: Different, pass: "efficiency",
			source: element + "constructor() { super(); «¦this.box = this.querySelector('b')» }\nf() { «this.querySelector('p')¦this.box».focus() }\n}"},
		example{name: "a helper in a script that acts as it loads", function: "A.f", want: Same, pass: "dry",
			source: element + "constructor() { super(); document.body.classList.add('on') }\nf(n) { return «n * 2¦twice(n)» }\n}",
			others: map[string]string{"global.js": "window.ready = true;\n«¦function twice(n) { return n * 2 }»"}},
	)
}

func TestWhatAnotherMethodStoredIsAskedFor(t *testing.T) {
	check(t, example{name: "the parts of a key", function: "Seats.taken", want: Different,
		source: "export class Seats extends Set {\ntake(row, seat) { this.add(JSON.stringify([row, seat])) }\n" +
			"taken(row, seat) { return this.has(JSON.stringify(«[row, seat]¦[seat, row]»)) }\n}"})
}
