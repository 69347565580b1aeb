import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { write, writeScript } from "../../scratch";
import { DUMP } from "../dump";
import { eventually } from "../eventually";
import { SERVER, type Harness } from "../harness";
import { useWindow } from "../window";

/** Each is in the project, and leaves a file beside itself when it runs. */
const PROGRAMS = ["users-server", "users-tool", "projects-server", "projects-tool"];

export function trust(harness: Harness): void {
  const window = useWindow(harness, () => {
    const folder = harness.project({ "dump.mlir": DUMP, "a.mlirbc": "", "a.pdll": "" });
    for (const name of PROGRAMS) {
      const work = name.endsWith("server") ? `exec '${SERVER}' "$@"` : "echo // from the tool";
      writeScript(path.join(folder, name), `touch "$0.ran"\n${work}`);
    }
    const naming = (owner: string) => ({
      "mlir-analyzer.server.path": `\${workspaceFolder}/${owner}-server`,
      "mlir-analyzer.tools.paths": { "mlir-opt": `\${workspaceFolder}/${owner}-tool` },
      "mlir-analyzer.tools.check-on-save": true,
    });
    harness.configure(naming("users"));
    write(path.join(folder, ".vscode/settings.json"), JSON.stringify(naming("projects")));
    return harness.open(folder, "untrusted");
  });
  const haveRun = () =>
    PROGRAMS.filter((name) => existsSync(path.join(window().folder, `${name}.ran`)));

  it("checks files with the bundled server", async () => {
    await window().open("mistakes.mlir");
    await window().goTo(1, 4);
    await window().page.keyboard.insertText("Saved. ");
    await window().command("File: Save All Files");
    await window().goTo(5, 22);
    await window().hover(/undefined value/);
    await window().open("dump.mlir");
    await window().goTo(9, 1);
    await window().command("MLIR: Show What This Pass Changed");
    await window().seesCode(/- +%unused/);
    assert.deepEqual(haveRun(), []);
  });

  it("runs no tool", async () => {
    await window().open("dot.mlir");
    await window().command("MLIR: Run RUN Line");
    await window().seesMessage(/A RUN line .* needs a trusted workspace/);
    await window().open("a.pdll");
    await window().command("MLIR: View PDLL Output");
    await window().seesMessage(/PDLL output .* needs a trusted workspace/);
    await window().tryToOpen("a.mlirbc");
    await window().seesMessage(/Reading bytecode .* needs a trusted workspace/);
    assert.deepEqual(haveRun(), []);
  });

  it("once trusted, runs what the user named and not what the project did", async () => {
    await window().command("Workspaces: Manage Workspace Trust");
    await window()
      .page.getByRole("button", { name: /^Trust(,|$)/ })
      .click();
    await eventually(() => {
      assert.deepEqual(haveRun(), ["users-server"]);
    });
    await window().page.keyboard.press("Escape");
    await window().open("dot.mlir");
    await window().command("MLIR: Run RUN Line");
    await window().seesCode(/from the tool/);
    assert.deepEqual(haveRun(), ["users-server", "users-tool"]);
  });
}
