// Write the API's types from the server's models or, with --check, fail if they are stale.
// The `python` on the PATH must have Kibitz installed.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const target = new URL("../src/api/schema.d.ts", import.meta.url);
const schema = execFileSync("python", ["-m", "kibitz.apps.web.schema"], { encoding: "utf8", maxBuffer: 1 << 26 });
const types = astToString(await openapiTS(JSON.parse(schema), { defaultNonNullable: false }));
// Most of the generator's lines say that a method or a kind of parameter is absent.
const text = `// Made by \`npm run api\` from the server's models.\n${types.replace(/^ *\w+\?: never;\n/gm, "")}`;

if (!process.argv.includes("--check")) {
  writeFileSync(target, text);
} else if (readFileSync(target, "utf8").replaceAll("\r\n", "\n") !== text) {
  console.error("src/api/schema.d.ts is stale: run `npm run api` in frontend/.");
  process.exit(1);
}
