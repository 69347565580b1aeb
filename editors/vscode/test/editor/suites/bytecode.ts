import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { eventually } from "../eventually";
import type { Harness } from "../harness";
import { useWindow } from "../window";

const FILES = { "small.mlir": "func.func private @first()\n", "cut.mlirbc": "ML" };

export function bytecode(harness: Harness): void {
  const window = useWindow(harness, () => harness.open(harness.project(FILES), "trusted"));
  const holds = (file: string, symbol: string) =>
    eventually(() => {
      const bytes = readFileSync(path.join(window().folder, file), "latin1");
      assert.match(bytes, new RegExp(`^ML\xEFR[^]*${symbol}`));
    });

  it("saves text as bytecode, and edits that as text", async () => {
    await window().open("small.mlir");
    await window().command("MLIR: Save as Bytecode");
    await window().enterPath("small.mlirbc");
    await holds("small.mlirbc", "first");

    await window().open("small.mlirbc");
    await window().seesCode(/@first\(\) loc/);
    await window().goTo(2, 22);
    await window().page.keyboard.insertText("not_");
    await window().command("File: Save All Files");
    await holds("small.mlirbc", "not_first");
    await window().goTo(2, 4);
    await window().hover(/func\.func/);

    await window().goTo(2, 3);
    await window().page.keyboard.insertText("broken ");
    await window().command("File: Save All Files");
    await window().seesMessage(/Failed to save .*'broken' is unknown/);
    await holds("small.mlirbc", "not_first");

    await window().reset();
    await window().command("MLIR: Open Bytecode");
    await window().enterPath("small.mlirbc");
    await window().seesCode(/@not_first\(\) loc/);
  });

  it("says why a file cannot be read", async () => {
    await window().tryToOpen("cut.mlirbc");
    await window().seesMessage(/^Cannot read cut\.mlirbc: <stdin>.* custom op 'ML' is unknown/);
  });
}
