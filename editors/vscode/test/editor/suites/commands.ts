import { it } from "node:test";

import { DUMP } from "../dump";
import type { Harness } from "../harness";
import { useWindow } from "../window";

const FILES = {
  "dump.mlir": DUMP,
  "erase.pdll": "Pattern Drop => erase op<test.dead>;\n",
  "broken.pdll": "Pattern Drop => erase nothing;\n",
  "fold.mlir": `// RUN: mlir-opt %s --canonicalize
// RUN: mlir-opt %s \\
// RUN:   --mlir-print-op-generic
func.func @f() -> i32 {
  %a = arith.constant 21 : i32
  %b = arith.addi %a, %a : i32
  return %b : i32
}
`,
};

export function commands(harness: Harness): void {
  const window = useWindow(harness, () => harness.open(harness.project(FILES), "trusted"));
  const clickLens = (title: string) =>
    window().editor.locator(".codelens-decoration a", { hasText: title }).first().click();

  // First, while the whole log fits in its panel.
  it("restarts the server, and logs that", async () => {
    await window().open("mistakes.mlir");
    await window().command("MLIR: Restart Server");
    await window().goTo(5, 22);
    await window().command("MLIR: Show Log");
    await window().sees(".output-view .view-lines", /Starting[^]*Starting/);
    await window().hover(/undefined value/);
    await window().command("View: Toggle Panel Visibility");
  });

  it("shows the MLIR in use, and the status of the file's project", async () => {
    await window().open("audio/test/simplify.mlir");
    await window().sees(window().status, /^\s*MLIR \d+\.\d+/);
    await window()
      .status.and(window().page.getByLabel(/Project: .*audio/))
      .waitFor();
    await window().status.click();
    await window().seesCode(/Evaluated +include\/audio\/Ops\.td/);
  });

  it("runs a RUN line from its lens, and again on unsaved text", async () => {
    await window().open("fold.mlir");
    await clickLens("Show the IR");
    await window().seesCode(/arith\.constant 42/);

    await window().goTo(5, 23);
    await window().page.keyboard.insertText("1");
    await clickLens("Show the IR");
    await window().seesCode(/arith\.constant 242/);
  });

  it("runs the RUN line that the cursor is in", async () => {
    await window().open("fold.mlir");
    await window().goTo(3, 1);
    await window().command("MLIR: Run RUN Line");
    await window().seesCode(/"arith\.addi"/);
  });

  it("asks which RUN line to run from elsewhere", async () => {
    await window().open("fold.mlir");
    await window().goTo(5, 1);
    await window().command("MLIR: Run RUN Line");
    await window().pick("--canonicalize");
    await window().seesCode(/arith\.constant 42/);
  });

  it("says how to name a tool that is missing", async () => {
    await window().open("audio/test/simplify.mlir");
    await window().command("MLIR: Run RUN Line");
    await window().seesMessage(/`audio-opt` is not on PATH/);
  });

  it("shows what a pass changed, from its lens", async () => {
    await window().open("dump.mlir");
    await clickLens("Show what changed");
    await window().seesCode(/- +%unused/);
  });

  it("shows what the pass at the cursor changed", async () => {
    await window().open("dump.mlir");
    await window().goTo(9, 1);
    await window().command("MLIR: Show What This Pass Changed");
    await window().seesCode(/- +%unused/);
    await window().goTo(14, 1);
    await window().command("MLIR: Show What This Pass Changed");
    await window().seesMessage(/changed nothing/);
  });

  it("views the output of PDLL", async () => {
    await window().open("erase.pdll");
    await window().command("MLIR: View PDLL Output");
    await window().pick("PDL dialect");
    await window().seesCode(/pdl\.pattern @Drop/);
  });

  it("shows why PDLL has no output", async () => {
    await window().open("broken.pdll");
    await window().command("MLIR: View PDLL Output");
    await window().pick("syntax tree");
    await window().seesMessage(/undefined reference to `nothing`/);
  });
}
