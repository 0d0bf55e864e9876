import { build } from "esbuild";

const shared = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  format: "iife",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  outdir: "dist",
};

// The widget carries its styles as a string: a strict CSP would refuse a <link> or a <style>.
const styles = await build({ ...shared, entryPoints: ["src/styles/widget.css"], write: false });

await build({
  ...shared,
  entryPoints: { widget: "src/main.ts" },
  define: { WIDGET_STYLES: JSON.stringify(styles.outputFiles[0].text) },
});

await build({
  ...shared,
  entryPoints: ["*.html", "*.svg", "pages.css", "copy.ts", "setup.ts"].map(
    (name) => `pages/${name}`,
  ),
  loader: { ".html": "copy", ".svg": "copy" },
});
