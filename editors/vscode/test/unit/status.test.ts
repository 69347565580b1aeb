import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";

import { statusInvocation } from "../../src/status/invocation";
import { summarise, type Status } from "../../src/status/summary";
import { scratchFolder, write } from "../scratch";

const root = scratchFolder();
write(path.join(root, "inner/mlir-analyzer.toml"), "");
const NONE = { include: [], define: [], databases: [], exclude: [] };

const INSTALLED: Status = {
  release: "22.1.8",
  mlir_include: "/llvm/include",
  found_by: "the newest installed",
  is_assumed: false,
  lacks_mlir: false,
  project: "/project",
  databases: [],
  project_files: [],
};

it("runs `status` in the file's project", () => {
  const folderOf = (file: string) =>
    statusInvocation(path.resolve(root, file), [root], NONE).folder;
  assert.equal(folderOf("test/deep/a.mlir"), root);
  assert.equal(folderOf("inner/test/a.mlir"), path.join(root, "inner"));
  assert.equal(folderOf("/elsewhere/a.mlir"), "/elsewhere");
  assert.equal(statusInvocation(undefined, [root], NONE).folder, root);
});

it("keeps settings relative to the workspace in a project inside it", () => {
  const settings = { ...NONE, mlir: "llvm", define: ["A"], exclude: ["inner/old", "**/draft"] };
  assert.deepEqual(statusInvocation(path.join(root, "inner/a.mlir"), [root], settings).flags, [
    `--mlir=${path.join(root, "llvm")}`,
    "-D=A",
    "--exclude=old",
    "--exclude=**/draft",
  ]);
});

it("names the MLIR, and marks a problem", () => {
  const text = (changes: Partial<Status>) => summarise({ ...INSTALLED, ...changes }).text;
  assert.equal(text({}), "MLIR 22.1.8");
  assert.equal(text({ release: null }), "MLIR");
  assert.equal(text({ release: "$(bug)" }), "MLIR \\$(bug)");
  assert.equal(text({ mlir_include: null, lacks_mlir: true }), "$(warning) MLIR 22.1.8 (bundled)");
  assert.equal(
    text({ project_files: [{ path: "Ops.td", error: "no" }] }),
    "$(warning) MLIR 22.1.8",
  );
});
