import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

/** The folders of widget/src, from the top layer down. Each may import only from lower rows. */
const WIDGET_LAYERS = [
  ["loader", "panel", "share-page"],
  ["embed-controller", "handoff", "history", "search"],
  ["embed-views", "shares", "uploads"],
  ["editing", "previews", "skills"],
  ["embed-store", "embed-ui", "preview-runner"],
  ["embeds", "ui"],
  ["chat", "markdown"],
  ["crypto", "page"],
  ["browser", "i18n"],
];

const restrictSyntax = (selector, message) => ({
  "no-restricted-syntax": ["error", { selector, message }],
});

// Unlike `no-restricted-imports`, a selector also sees `import()`.
const widgetLayers = WIDGET_LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const forbidden = WIDGET_LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    return {
      files: [`widget/src/${folder}/**/*.ts`],
      rules: restrictSyntax(
        `Literal.source[value=/^(\\.\\.\\x2F)+(${forbidden.join("|")})\\x2F/]`,
        `${folder}/ may import only from the rows below it in WIDGET_LAYERS.`,
      ),
    };
  }),
);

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
    // A listed folder's own rule replaces this one.
    files: ["widget/src/**/*.ts"],
    ignores: ["**/*.d.ts"],
    rules: restrictSyntax("Program", "Put this file in a folder that WIDGET_LAYERS lists."),
  },
  widgetLayers,
  {
    files: ["dashboard/src/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
    rules: restrictSyntax(
      ":matches(JSXIdentifier, Identifier)[name='dangerouslySetInnerHTML']",
      "Render elements instead.",
    ),
  },
);
