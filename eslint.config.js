import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default defineConfig(
  globalIgnores([".venv", "build", "**/dist", "clients/typescript/src/gen"]),
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // An empty text from the API or an attribute means that nothing was set.
      "@typescript-eslint/prefer-nullish-coalescing": ["error", { ignorePrimitives: true }],
      "@typescript-eslint/no-empty-function": "off",
    },
  },
  {
    files: ["widget/landing/**/*.js"],
    languageOptions: { globals: { window: "readonly", document: "readonly" } },
  },
  {
    files: ["widget/{src,pages}/**/*.ts", "dashboard/src/**/*.{ts,tsx}"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...PARSES_HTML.map((property) => ({ property, message: "Build DOM nodes instead." })),
      ],
    },
  },
  {
    files: ["dashboard/src/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(JSXIdentifier, Identifier)[name='dangerouslySetInnerHTML']",
          message: "Render elements instead.",
        },
      ],
    },
  },
);
