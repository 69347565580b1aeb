import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import manifest from "../package.json";
import { EXTENSION } from "./folders";

/** Writes the extension's code as one file, with the licences of the packages that went into it. */
export async function bundle(folder: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: EXTENSION,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(folder, manifest.main),
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
    minify: true,
    keepNames: true,
    metafile: true,
  });
  const packageOf = (file: string) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [];
  const packages = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort();
  writeFileSync(path.join(folder, "ThirdPartyNotices.txt"), packages.map(notice).join("\n\n"));
}

function notice(packageFolder: string): string {
  const folder = path.join(EXTENSION, packageFolder);
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) throw new Error(`${packageFolder} has no licence file`);
  return `== ${path.basename(folder)}\n\n${readFileSync(path.join(folder, licence), "utf8")}`;
}
