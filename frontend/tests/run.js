// Call a function of subjects.ts on each item of the JSON list on standard input. tests/web/ judges the answers.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const entryPoints = [fileURLToPath(new URL("subjects.ts", import.meta.url))];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const subjects = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(subjects[process.argv[2]])));
