import assert from "node:assert/strict";
import { it } from "node:test";

import { eventually } from "../eventually";
import type { Harness } from "../harness";
import { useWindow } from "../window";

const PATTERN = `#include "audio/Ops.td"\nPattern => erase op<audio.revers>;\n`;

export function features(harness: Harness): void {
  const window = useWindow(harness, () =>
    harness.open(harness.project({ "audio/lib/Typo.pdll": PATTERN }), "trusted"),
  );

  it("shows a diagnostic", async () => {
    await window().open("mistakes.mlir");
    await window().goTo(5, 22);
    await window().hover(/undefined value `%lsh`; did you mean `%lhs`\?/);
    await window().editor.locator(".squiggly-error").first().waitFor({ state: "attached" });
  });

  it("describes an op of the project, and jumps to its .td", async () => {
    await window().open("audio/test/simplify.mlir");
    await window().goTo(7, 19);
    await window().hover(/Plays a stream backwards/);
    await window().pressUntil(
      ["F12"],
      window().editor.locator(".tab.active", { hasText: "Ops.td" }),
    );
    await window().seesCursor(18, 5);
  });

  it("completes an op", async () => {
    const { page } = window();
    await window().open("audio/test/simplify.mlir");
    await window().goTo(8, 1);
    await page.keyboard.insertText("audio.t\n");
    await window().goTo(8, 8);
    await window().pressUntil(
      ["Control+Space"],
      page.locator(".suggest-widget .monaco-list-row", {
        hasText: "tone",
        has: page.locator(".codicon-symbol-method"),
      }),
    );
  });

  it("checks MLIR against an unsaved edit of TableGen", async () => {
    await window().open("audio/include/audio/Ops.td");
    await window().goTo(18, 33);
    await window().page.keyboard.insertText("un");
    await window().open("audio/test/simplify.mlir");
    await window().goTo(7, 19);
    await window().hover(/did you mean `audio.unreverse`/);
  });

  it("checks PDLL", async () => {
    await window().open("audio/lib/Typo.pdll");
    await window().goTo(2, 29);
    await window().hover(/pdll-unknown-op/);
  });

  it("checks an untitled file", async () => {
    await window().command("File: New Untitled Text File");
    await window().command("Change Language Mode");
    await window().page.locator(".quick-input-box input").fill("mlir");
    await window().pick("(mlir)");
    await window().goTo(1, 1);
    await window().page.keyboard.insertText("%a = arith.addi %b, %b : i32");
    await window().goTo(1, 18);
    await window().hover(/undefined value `%b`/);
  });

  it("colours comments by the grammar, and enum cases by the server", async () => {
    await window().open("audio/test/simplify.mlir");
    const colour = (text: string) =>
      window()
        .editor.locator(".view-lines")
        .getByText(text, { exact: true })
        .first()
        .evaluate((it) => getComputedStyle(it).color);
    await eventually(async () => {
      assert.notEqual(await colour("CHECK-LABEL:"), await colour("//"));
      assert.notEqual(await colour("sine"), await colour("="));
    });
  });
}
