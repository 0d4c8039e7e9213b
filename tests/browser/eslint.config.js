// Paths are from the repository's root, where `npm run lint` starts ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**/*.js", "bindings/js/cli.mjs", "bindings/js/engine/node*.js"],
    languageOptions: { globals: globals.node },
  },
  { files: ["board/site/offline.js"], languageOptions: { globals: globals.serviceworker } },
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Pasted text and engine output must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
