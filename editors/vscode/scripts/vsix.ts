import { createVSIX } from "@vscode/vsce";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import manifest from "../package.json";
import { GRAMMARS } from "../syntaxes";
import { bundle } from "./bundle";
import { EXTENSION, REPOSITORY } from "./folders";

export interface Package {
  server: string;
  /** Such as `linux-x64`. Without one, VS Code installs the package anywhere. */
  target?: string;
  out: string;
}

export async function createPackage({ server, target, out }: Package): Promise<void> {
  if (!statSync(server, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`there is no server at ${server}`);
  }
  const stage = mkdtempSync(path.join(tmpdir(), "mlir-analyzer-vsix-"));
  try {
    await stageExtension(stage);
    const suffix = (target ?? process.platform).startsWith("win32") ? ".exe" : "";
    const program = path.join(stage, "server", manifest.name + suffix);
    cpSync(server, program, { dereference: true });
    // A binary that was downloaded as an artifact has lost its executable bit.
    chmodSync(program, 0o755);
    mkdirSync(path.dirname(out), { recursive: true });
    await createVSIX({
      cwd: stage,
      packagePath: out,
      target,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

async function stageExtension(stage: string): Promise<void> {
  await bundle(stage);
  for (const name of ["package.json", "README.md", "languages"]) {
    cpSync(path.join(EXTENSION, name), path.join(stage, name), { recursive: true });
  }
  cpSync(path.join(REPOSITORY, "LICENSE"), path.join(stage, "LICENSE"));
  mkdirSync(path.join(stage, "syntaxes"));
  for (const grammar of GRAMMARS) {
    writeFileSync(
      path.join(stage, "syntaxes", `${grammar.scopeName}.json`),
      JSON.stringify(grammar),
    );
  }
  // Without this file, vsce warns that too much may be packaged.
  writeFileSync(path.join(stage, ".vscodeignore"), "");
}
