// Bundle the pages, with the licences of the libraries in them. Usage: build.js [--watch] [FOLDER]
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values, positionals } = parseArgs({ options: { watch: { type: "boolean" } }, allowPositionals: true });
const outdir = positionals[0] ?? join(root, "../src/kibitz/apps/web/static");

const options = {
  absWorkingDir: root,
  entryPoints: ["src/main.tsx"],
  outdir,
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: !values.watch,
  sourcemap: values.watch ? "inline" : false,
  loader: { ".woff2": "file" },
  metafile: true,
  logLevel: values.watch ? "info" : "warning",
};

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
    "\n\n",
  );
}

function licences({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const texts = [...new Set(folders)].sort().map((folder) => licenceOf(join(root, folder)));
  return texts.join(`\n${"-".repeat(80)}\n`);
}

cpSync(join(root, "public"), outdir, { recursive: true });
if (values.watch) {
  await (await esbuild.context(options)).watch();
} else {
  const { metafile } = await esbuild.build(options);
  writeFileSync(join(outdir, "LICENSES.txt"), licences(metafile));
}
