import assert from "node:assert/strict";
import { statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { locateServer, type Surroundings } from "../../src/locate-server";
import { scratchFolder, write, writeScript } from "../scratch";

const root = scratchFolder();
const program = (file: string) => writeScript(path.join(root, file), "");
const bundled = program("extension/server/mlir-analyzer");
const installed = program("bin/mlir-analyzer");
const built = program("project/build/mlir-analyzer");

function locate(changes: Partial<Surroundings>): string {
  return locateServer({
    setting: "",
    extensionFolder: path.join(root, "extension"),
    workspaceFolders: [path.join(root, "project")],
    isTrusted: true,
    searchPath: path.dirname(installed),
    ...changes,
  });
}

it("prefers the setting, then the bundled server, then PATH", () => {
  assert.equal(locate({ setting: built }), built);
  assert.equal(locate({}), bundled);
  assert.equal(locate({ extensionFolder: root }), installed);
});

it("reads a name, `~` and `${workspaceFolder}` in the setting", () => {
  process.env.HOME = root;
  assert.equal(locate({ setting: "mlir-analyzer" }), installed);
  assert.equal(locate({ setting: "~/bin/mlir-analyzer" }), installed);
  assert.equal(locate({ setting: "${workspaceFolder}/build/mlir-analyzer" }), built);
  assert.equal(locate({ setting: "${workspaceFolder}/server", workspaceFolders: [] }), bundled);
});

it("takes no server from an untrusted workspace", () => {
  const link = path.join(root, "link");
  symlinkSync(built, link);
  for (const setting of [built, link, "${workspaceFolder}/../bin/mlir-analyzer"]) {
    assert.equal(locate({ setting, isTrusted: false }), bundled);
  }
  const searchPath = [built, installed].map((file) => path.dirname(file)).join(path.delimiter);
  assert.equal(locate({ setting: "mlir-analyzer", searchPath, isTrusted: false }), installed);
  assert.equal(locate({ extensionFolder: root, searchPath, isTrusted: false }), installed);
});

it("says what to do when there is no server", () => {
  const relative = path.relative("", path.dirname(installed));
  assert.throws(() => locate({ extensionFolder: root, searchPath: relative }), /cargo install/);
  assert.throws(() => locate({ setting: "build/mlir-analyzer" }), /must be absolute/);
  assert.throws(() => locate({ setting: "other" }), /no program "other" on PATH/);
  assert.throws(() => locate({ setting: root }), /no program .* clear it/);
});

it("makes the bundled server executable", () => {
  write(path.join(root, "unpacked/server/mlir-analyzer"), "", 0o644);
  assert.equal(
    statSync(locate({ extensionFolder: path.join(root, "unpacked") })).mode & 0o777,
    0o755,
  );
});
