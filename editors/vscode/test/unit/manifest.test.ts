import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import manifest from "../../package.json";
import { REPOSITORY } from "../../scripts/folders";

const settings = Object.entries(manifest.contributes.configuration.properties);
const read = (file: string) => readFileSync(path.join(REPOSITORY, file), "utf8");

it("has the server's version", () => {
  assert.equal(manifest.version, /^version = "(.*)"/m.exec(read("Cargo.toml"))?.[1]);
});

it("offers each setting of the server", () => {
  const schema = JSON.parse(read("docs/mlir-analyzer.schema.json")) as { properties: object };
  const offered = settings.map(([key]) => key.replace("mlir-analyzer.", ""));
  const missing = Object.keys(schema.properties).filter((key) => !offered.includes(key));
  // That one describes the folder of a settings file.
  assert.deepEqual(missing, ["root"]);
});

it("lets no workspace choose a program", () => {
  const programs = settings.filter(([key]) => /^mlir-analyzer\.(server|tools)\./.test(key));
  assert.deepEqual(
    new Set(programs.map(([, it]) => "scope" in it && it.scope)),
    new Set(["machine"]),
  );
});

it("has each setting and command in the manual", () => {
  const names = [
    ...settings.map(([key]) => `\`${key.replace("mlir-analyzer.", "")}\``),
    ...manifest.contributes.commands.map((command) => command.title),
  ];
  const manual = read("docs/vscode.md");
  assert.deepEqual(
    names.filter((name) => !manual.includes(name)),
    [],
  );
});
