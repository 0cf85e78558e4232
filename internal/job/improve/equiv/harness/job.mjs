// What the Go side sends and expects back. The names match its JSON.

/**
 * A value of the code under test, about which nothing can be assumed.
 * @typedef {any} Value
 */

/**
 * @typedef {object} Type A declared type, as far as inputs can be made from it.
 * @property {string} kind A recipe's kind, or "union", "optional", "tuple", "literal" or "any".
 * @property {string} [source] A literal as code.
 * @property {Type[]} [of] The choices, the items, or what a function returns.
 * @property {Record<string, Type>} [props]
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {Type} [type]
 * @property {Type} [initial] Its default.
 * @property {boolean} [rest]
 *
 * @typedef {object} Version One side of the change, as CommonJS.
 * @property {string} code
 * @property {{line: number, text: string}[]} changed Lines that the other side lacks, counted from 0.
 * @property {{id: number, text: string}[]} boundaries Changed comparisons, which must see equal operands.
 * @property {Record<string, string>} modules The edit's other files, by the name that they are imported under.
 * @property {string[]} declares Its top-level names, if it is a classic script.
 * @property {Script[]} [scripts] The classic scripts beside it that declare its globals.
 *
 * @typedef {object} Script
 * @property {string} code
 * @property {string[]} declares
 * @property {boolean} edited The change touches it too.
 *
 * @typedef {object} Page
 * @property {string} tools The folder of mechanic's own packages.
 * @property {string} file From which the project's React is found.
 * @property {string[]} globals Names that the old code uses and does not declare.
 * @property {string[]} added Those that only the new code uses.
 *
 * @typedef {object} Job
 * @property {Version} before
 * @property {Version} after
 * @property {string} imports CommonJS that exports a loader for each import that is safe to run.
 * @property {string} name
 * @property {string} invoke Code for (exposed, receiver, args, construct) => result.
 * @property {"none" | "exposed" | "instance" | "object"} receiver What `this` is.
 * @property {string} owner Code for the class of an instance, if that is not what is exposed.
 * @property {"" | "component" | "hook"} react
 * @property {Parameter[]} parameters
 * @property {Record<string, Type | null>} fields What it reads from `this`.
 * @property {Record<string, Parameter[]>} methods The others of its class, the constructor among them.
 * @property {string[]} newFields Those that only the new version sets.
 * @property {string[]} called Names that the file calls, and after a dot those that it reads.
 * @property {string[]} awaited Those whose result it waits for.
 * @property {string[]} stores The hooks that it gives a selector.
 * @property {string[]} choices Members such as Role.ADMIN that it compares with.
 * @property {string[]} spreadKeys The keys that it writes beside a spread, which either may override.
 * @property {string[]} classes Names that follow instanceof.
 * @property {string[]} variables Names that may hold the module's state.
 * @property {string[]} ownLiterals Literals in the function, as code.
 * @property {string[]} otherLiterals Literals in the rest of its file and in its tests.
 * @property {string[]} testArguments Argument lists from the tests, as code.
 * @property {Record<string, string>} fixtures The constants that those may name.
 * @property {boolean} polymorphic It tests the types of its values.
 * @property {string} pass What the change is for.
 * @property {Page | null} page Set if the file is one for a browser.
 * @property {Record<string, string>} aliases One name for each imported file, by the others that lead to it.
 * @property {string[]} extracted The components without hooks that only the new version uses.
 * @property {string[]} conditions Those that both versions have, by the number that they report under.
 * @property {string[]} open Names in the function whose values may be others on another day or machine.
 * @property {string} doubt Why finding no difference would not be a pass, or "".
 * @property {number} seed
 * @property {number} milliseconds
 *
 * @typedef {object} Result
 * @property {"same" | "intended" | "forced" | "different" | "unreached" | "cannot run"} verdict
 * @property {string} [reason]
 * @property {string} [forced]
 * @property {string} [input]
 * @property {string} [before]
 * @property {string} [after]
 * @property {number} [inputs]
 * @property {number} [handled]
 */

export {};
