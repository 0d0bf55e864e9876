// Builds dist/esm and dist/cjs. esbuild writes the code, since bundlers cannot drop tsc's enums.
import { execSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
execSync("tsc", { stdio: "inherit" });
cpSync("dist/esm", "dist/cjs", { recursive: true });
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
for (const format of ["esm", "cjs"]) {
  buildSync({ entryPoints: ["src/**/*.ts"], outdir: `dist/${format}`, format, target: "es2022" });
}
