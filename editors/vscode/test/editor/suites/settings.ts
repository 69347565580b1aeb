import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { write, writeScript } from "../../scratch";
import { eventually } from "../eventually";
import { SERVER, type Harness } from "../harness";
import { useWindow } from "../window";

export function settings(harness: Harness): void {
  const window = useWindow(harness, () =>
    harness.open(harness.project({ ".vscode/settings.json": "{}" }), "trusted"),
  );
  const inProject = (file: string) => path.join(window().folder, file);
  const configureProject = (values: object) =>
    write(inProject(".vscode/settings.json"), JSON.stringify(values));

  it("passes changed settings to the server and the status item", async () => {
    await window().open("dot.mlir");
    await window().sees(window().status, /MLIR [\d.]+\s*$/);
    configureProject({ "mlir-analyzer.mlir": "bundled" });
    await window().sees(window().status, /\(bundled\)/);
    await window().goTo(6, 16);
    await window().hover(/mlir\.llvm\.org/);
  });

  it("reads the compilation databases of LLVM's extension", async () => {
    const includes = path.dirname(write(path.join(harness.home, "far/Far.td"), "class Far;\n"));
    const file = write(inProject("Near.td"), `include "Far.td"\ndef Near : Far;\n`);
    write(
      inProject("flags.yml"),
      `--- !FileInfo:\n  filepath: "${file}"\n  includes: "${includes}"\n`,
    );
    await window().open("Near.td");
    await window().goTo(1, 11);
    await window().hover(/td-missing-include/);
    configureProject({ "mlir.tablegen_compilation_databases": ["flags.yml"] });
    await window().goTo(2, 13);
    await window().hover(/class Far/);
  });

  it("shows a bad setting as text, not as a link", async () => {
    await window().open("dot.mlir");
    configureProject({
      "mlir-analyzer.severity": { "[log](command:mlir-analyzer.showLog)": "off" },
    });
    await window().seesMessage(/unknown code `\[log\] \(command:/);
    assert.equal(await window().page.locator(".notification-list-item-message a").count(), 0);
    configureProject({});
  });

  it("says what to do about a missing server, and recovers", async () => {
    await window().open("mistakes.mlir");
    harness.configure({ "mlir-analyzer.server.path": "~/absent" });
    await window().seesMessage(
      /There is no program ".*\/absent"\. Correct "mlir-analyzer\.server\.path"/,
    );
    await window().status.locator(".codicon-error").waitFor();

    writeScript(inProject("other-server"), `exec '${SERVER}' "$@" --mlir bundled`);
    harness.configure({ "mlir-analyzer.server.path": "${workspaceFolder}/other-server" });
    await window().sees(window().status, /\(bundled\)/);
    await window().goTo(5, 22);
    await window().hover(/undefined value/);
  });

  it("starts a server again that has died", async () => {
    const script = `[ $# = 0 ] && echo $$ >"$0.pid"\nexec '${SERVER}' "$@"`;
    const program = writeScript(inProject("mortal"), script);
    const pid = () => Number(readFileSync(`${program}.pid`, "utf8")) || assert.fail();
    harness.configure({ "mlir-analyzer.server.path": program });
    const first = await eventually(pid);
    await window().open("mistakes.mlir");
    await window().goTo(5, 22);
    await window().hover(/undefined value/);
    process.kill(first, "SIGKILL");
    await eventually(() => {
      assert.notEqual(pid(), first);
    });
    await window().goTo(10, 20);
    await window().hover(/did you mean `arith\.mulf`/);
  });

  it("reports a program that is not a server", async () => {
    await window().open("dot.mlir");
    harness.configure({ "mlir-analyzer.server.path": writeScript(inProject("quits"), "exit 3") });
    await window().seesMessage(/quits" did not start as a language server/);
    await window().status.locator(".codicon-error").waitFor();
  });
}
