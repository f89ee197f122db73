// Type-check with TypeScript's native compiler. The name `tsc` belongs to version 5, which openapi-typescript needs.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const folder = dirname(createRequire(import.meta.url).resolve("typescript-native/package.json"));
process.exit(spawnSync(process.execPath, [join(folder, "bin/tsc")], { stdio: "inherit" }).status ?? 1);
