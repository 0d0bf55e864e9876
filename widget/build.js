import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stdout } from "node:process";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { withBinaryFormatOnly, withDecodedDescriptors, withNativeBigInt } from "./lean-protobuf.js";

/** In bytes, gzipped. The build fails past either. */
const LAUNCHER_BUDGET = 5_000;
const ANSWER_BUDGET = 65_000;

const inWidget = (path) => join(import.meta.dirname, path);

const shared = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  charset: "utf8",
  format: "iife",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  outdir: "dist",
};

/**
 * esbuild makes a chunk for each set of lazy modules that share code, and many small files gzip
 * badly. If every lazy module imports the whole panel, the panel stays in one chunk.
 */
const panelInOneChunk = {
  name: "panel-in-one-chunk",
  setup(bundler) {
    const lazy = new Set();
    bundler.onResolve({ filter: /^\./ }, ({ kind, resolveDir, path }) => {
      if (kind === "dynamic-import") lazy.add(join(resolveDir, path).replace(/\.js$/, ".ts"));
    });
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!lazy.has(path)) return undefined;
      const panel = JSON.stringify(inWidget("src/panel/assistant.ts"));
      return { contents: `${readFileSync(path, "utf8")}\nimport ${panel};`, loader: "ts" };
    });
  },
};

/**
 * Expands the import of a translation into a table by language. esbuild can do that itself, but its
 * table is keyed by whole paths and needs a helper, which would use up the budget's margin.
 */
const translationsByLanguage = {
  name: "translations-by-language",
  setup(bundler) {
    const folders = readdirSync(inWidget("src/i18n/translations"), { withFileTypes: true });
    const tags = folders.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    const expand = (call) =>
      `({ ${tags.map((tag) => `"${tag}": () => ${call.replaceAll("${tag}", tag)}`)} })[tag]()`;
    bundler.onLoad({ filter: /-words\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/import\(`.*`\)/, expand),
      loader: "ts",
    }));
  },
};

async function stylesAsString(path) {
  const styles = await build({ ...shared, entryPoints: [path], write: false });
  return JSON.stringify(styles.outputFiles[0].text);
}

function gzipped(path) {
  return gzipSync(readFileSync(inWidget(path))).length;
}

function checkBudget(what, size, budget) {
  stdout.write(`${what}: ${size} of ${budget} bytes, gzipped\n`);
  if (size <= budget) return;
  rmSync(inWidget("dist/widget.js")); // Or make would take the build for done.
  throw new Error(`${what} is over its budget.`);
}

rmSync(inWidget("dist"), { recursive: true, force: true });

const modules = {
  ...shared,
  format: "esm",
  splitting: true,
  plugins: [withBinaryFormatOnly, withNativeBigInt, withDecodedDescriptors, translationsByLanguage],
  define: {
    PANEL_STYLES: await stylesAsString("src/styles/index.css"),
    HISTORY_STYLES: await stylesAsString("src/history/styles.css"),
    HANDOFF_STYLES: await stylesAsString("src/handoff/styles.css"),
    SEARCH_STYLES: await stylesAsString("src/search/styles.css"),
    EMBED_STYLES: await stylesAsString("src/embed-views/styles.css"),
    ACTION_STYLES: await stylesAsString("src/embed-controller/styles.css"),
    SHARE_PAGE_STYLES: await stylesAsString("src/share-page/styles.css"),
  },
};

await build({ ...modules, entryPoints: { share: "src/share-page/main.ts" } });

const { metafile } = await build({
  ...modules,
  entryPoints: { panel: "src/panel/assistant.ts" },
  entryNames: "[name]-[hash]",
  metafile: true,
  plugins: [...modules.plugins, panelInOneChunk],
});
const outputs = Object.keys(metafile.outputs);
const panel = outputs.find((path) => basename(path).startsWith("panel-"));
const isChatTranslation = (path) => basename(path).startsWith("chat-");

await build({
  ...shared,
  entryPoints: { widget: "src/loader/main.ts" },
  define: {
    LAUNCHER_STYLES: await stylesAsString("src/styles/launcher.css"),
    PANEL_FILE: JSON.stringify(basename(panel)),
  },
});

await build({
  ...shared,
  entryPoints: ["pages/*.html", "pages/pages.css", "pages/copy.ts"],
  loader: { ".html": "copy" },
});

// The preview origin serves this page alone, so the page holds its own script.
const runner = await build({ ...shared, entryPoints: ["src/preview-runner/main.ts"], write: false });
const runnerPage = inWidget("dist/preview-runner.html");
const withScript = readFileSync(runnerPage, "utf8").replace(
  "<script></script>",
  () => `<script>${runner.outputFiles[0].text}</script>`,
);
writeFileSync(runnerPage, withScript);

cpSync(inWidget("landing"), inWidget("dist/landing"), { recursive: true });
cpSync(inWidget("src/page/api.ts"), inWidget("dist/widget.d.ts"));

/** A module and all that loads with it, as opposed to when it is first needed. */
function withImports(path) {
  const eager = metafile.outputs[path].imports.filter(({ kind }) => kind === "import-statement");
  return [path, ...eager.flatMap((imported) => withImports(imported.path))];
}

const code = ["dist/widget.js", ...new Set(withImports(panel))].map(gzipped);
const largestLanguage = Math.max(...outputs.filter(isChatTranslation).map(gzipped));
const answer = code.reduce((sum, size) => sum + size, largestLanguage);
checkBudget("widget.js", code[0], LAUNCHER_BUDGET);
checkBudget("All that an answer needs", answer, ANSWER_BUDGET);
