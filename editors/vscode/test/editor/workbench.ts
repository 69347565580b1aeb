import assert from "node:assert/strict";
import path from "node:path";
import type { Locator, Page } from "playwright-core";

import { eventually } from "./eventually";

/** For a step that is repeated if a window took the focus in between. */
export const ONE_TRY = { timeout: 10_000 };

/** A VS Code window, driven as a user would. */
export class Workbench {
  readonly status: Locator;
  readonly editor: Locator;

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {
    this.status = page.locator('[id="mlir-analyzer.mlir-analyzer.status"]');
    this.editor = page.locator(".editor-group-container.active");
  }

  /** Waits until the elements show the text. */
  async sees(where: Locator | string, expected: RegExp): Promise<void> {
    const locator = typeof where === "string" ? this.page.locator(where) : where;
    await eventually(async () => {
      const text = (await locator.allInnerTexts()).join("\n");
      assert.match(text.replaceAll("\u00a0", " "), expected);
    });
  }

  async seesCode(expected: RegExp): Promise<void> {
    await this.sees(".editor-instance .view-lines", expected);
  }

  async seesMessage(expected: RegExp): Promise<void> {
    await this.sees(".notification-list-item-message", expected);
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async tryToOpen(file: string): Promise<void> {
    await this.quickOpen(path.join(this.folder, file), path.basename(file));
  }

  async open(file: string): Promise<void> {
    await this.tryToOpen(file);
    await this.editor.locator(".tab.active", { hasText: path.basename(file) }).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.seesCursor(line, column);
  }

  async seesCursor(line: number, column: number): Promise<void> {
    await this.sees('[id="status.editor.selection"]', new RegExp(`Ln ${line}, Col ${column}\\b`));
  }

  async pick(label: string, options?: typeof ONE_TRY): Promise<void> {
    const rows = this.page.locator(".quick-input-list .monaco-list-row", { hasText: label });
    await rows.first().click(options);
  }

  /** Answers a dialog that asks for a file. */
  async enterPath(file: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: ".." }).waitFor();
    await this.page.locator(".quick-input-box input").fill(path.join(this.folder, file));
    await eventually(async () => {
      await this.page
        .locator(".quick-input-action .monaco-button", { hasText: "OK" })
        .click(ONE_TRY);
      await this.page.locator(".quick-input-widget").waitFor({ state: "hidden", ...ONE_TRY });
    });
  }

  async hover(expected: RegExp): Promise<void> {
    await this.pressUntil(
      ["Control+K", "Control+I"],
      this.page.locator(".monaco-hover:visible", { hasText: expected }),
    );
  }

  /** For what is asked once, and gets no answer while the server starts. */
  async pressUntil(keys: string[], result: Locator): Promise<void> {
    await eventually(async () => {
      for (const key of ["Escape", ...keys]) await this.page.keyboard.press(key);
      await result.first().waitFor(ONE_TRY);
    });
  }

  async reset(): Promise<void> {
    await this.command("Notifications: Clear All Notifications");
    await eventually(async () => {
      if ((await this.page.locator(".editor-group-container .tab").count()) === 0) return;
      await this.command("View: Revert and Close Editor");
      assert.fail("editors are still open");
    });
  }

  private async quickOpen(text: string, label: string): Promise<void> {
    await eventually(async () => {
      // A palette that stays open does not list the commands that have become available since.
      if (await this.page.locator(".quick-input-widget").isVisible())
        await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(text, ONE_TRY);
      await this.pick(label, ONE_TRY);
    });
  }
}
