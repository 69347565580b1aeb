// npm run package [-- --server PATH] [--target VSCE_TARGET] [--out FILE]

import path from "node:path";
import { parseArgs } from "node:util";

import manifest from "../package.json";
import { buildServer } from "./cargo";
import { createPackage } from "./vsix";

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { server, target, out } = parseArgs({
    options: { server: text, target: text, out: text },
  }).values;
  // npm runs scripts in the package's folder, wherever it was called from.
  const fromCaller = (file: string) => path.resolve(process.env.INIT_CWD ?? "", file);
  const name = [manifest.name, manifest.version, target].filter(Boolean).join("-");
  await createPackage({
    server: server === undefined ? buildServer() : fromCaller(server),
    target,
    out: fromCaller(out ?? `${name}.vsix`),
  });
}

main().catch((error: unknown) => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
