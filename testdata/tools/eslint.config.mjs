import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/testdata/**"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
];
