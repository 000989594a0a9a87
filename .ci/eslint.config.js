import js from "@eslint/js";
import globals from "globals";

const ONE_A_LINE = "Assign one thing a line.";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: { ...globals.browser, Plotly: "readonly" } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      // Faults
      "array-callback-return": "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-self-compare": "error",
      "no-shadow": "error",
      "no-template-curly-in-string": "error",
      "no-throw-literal": "error",
      "no-unmodified-loop-condition": "error",
      "no-unreachable-loop": "error",
      "no-unused-expressions": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-useless-assignment": "error",
      // The window has these, so a forgotten variable would pass for one.
      "no-restricted-globals": ["error", "close", "event", "focus", "length", "name", "open", "origin", "parent", "status", "top"],

      // Clarity
      "no-multi-assign": "error",
      "no-return-assign": ["error", "always"],
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-var": "error",
      "one-var": ["error", "never"],
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]", message: ONE_A_LINE },
        { selector: "AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]", message: ONE_A_LINE },
        // A browser finds no module by a package's name, and a handout rewrites only `from "./`.
        { selector: "ImportDeclaration:not([source.raw=/^\"\\..*\\.js\"$/])", message: 'Import a relative ".js" path, in double quotes.' },
      ],
    },
  },
];
