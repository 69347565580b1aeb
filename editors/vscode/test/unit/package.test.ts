import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { EXTENSION } from "../../scripts/folders";
import { scratchFolder, write, writeScript } from "../scratch";

const root = scratchFolder();

/** With `root` first on `PATH`, so that a test can stand in for Cargo. */
function runPackage(...args: string[]) {
  const env = { ...process.env, PATH: [root, process.env.PATH].join(path.delimiter) };
  const npm = ["--prefix", EXTENSION, "run", "--silent", "package", "--", ...args];
  return spawnSync("npm", npm, { cwd: root, env, encoding: "utf8" });
}

/** From the entry's record in the archive's directory, which ends with its name. */
function modeIn(archive: string, name: string): number {
  const zip = readFileSync(path.join(root, archive));
  const record = zip.lastIndexOf(name) - 46;
  assert.equal(zip.toString("latin1", record, record + 4), "PK\x01\x02", `${name} is missing`);
  return zip.readUInt16LE(record + 40) & 0o777;
}

it("packages what Cargo builds, as a program", () => {
  const executable = write(path.join(root, "built"), "server", 0o644);
  const message = JSON.stringify({ target: { name: "mlir-analyzer" }, executable });
  writeScript(
    path.join(root, "cargo"),
    `[ "$1 $2 $3" = "build --release --locked" ] && echo '${message}'`,
  );
  assert.equal(runPackage("--out", "out/a.vsix").status, 0);
  assert.equal(modeIn("out/a.vsix", "extension/server/mlir-analyzer"), 0o755);
});

it("packages a given server for Windows", () => {
  write(path.join(root, "given"), "server");
  assert.equal(
    runPackage("--server", "given", "--target", "win32-x64", "--out", "b.vsix").status,
    0,
  );
  assert.equal(modeIn("b.vsix", "extension/server/mlir-analyzer.exe"), 0o755);
});

it("refuses a server that is not there", () => {
  const { status, stderr } = runPackage("--server", "absent");
  assert.equal(status, 1);
  assert.match(stderr, /there is no server at .*absent/);
});
