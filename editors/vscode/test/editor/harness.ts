import { cpSync, mkdtempSync } from "node:fs";
import path from "node:path";
import { chromium, type Browser } from "playwright-core";

import { REPOSITORY } from "../../scripts/folders";
import { createPackage } from "../../scripts/vsix";
import { scratchFolder, write } from "../scratch";
import { findProgram, startCodeServer, type CodeServer } from "./code-server";
import { PATIENCE } from "./eventually";
import { Workbench } from "./workbench";

export const SERVER = path.resolve(
  process.env.MLIR_ANALYZER ?? path.join(REPOSITORY, "target/debug/mlir-analyzer"),
);

/** The packaged extension in code-server, and a browser to look at it with. */
export class Harness {
  readonly home = scratchFolder();
  private codeServer?: CodeServer;
  private browser?: Browser;

  async start(): Promise<void> {
    // A signal would otherwise skip the handlers that clean up.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
      process.once(signal, () => process.exit(1));
    const vsix = path.join(this.home, "extension.vsix");
    await createPackage({ server: SERVER, out: vsix });
    this.codeServer = await startCodeServer(this.home, vsix);
    this.browser = await chromium.launch({
      executablePath: findProgram("chromium"),
      chromiumSandbox: process.getuid?.() !== 0,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
      timeout: PATIENCE,
    });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.codeServer?.stop();
  }

  configure(settings: object): void {
    this.codeServer?.configure(settings);
  }

  /** A copy of `examples`, with more files in it. */
  project(files: Record<string, string> = {}): string {
    const folder = path.join(mkdtempSync(path.join(this.home, "project-")), "examples");
    cpSync(path.join(REPOSITORY, "examples"), folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) write(path.join(folder, name), text);
    return folder;
  }

  async open(folder: string, trust: "trusted" | "untrusted"): Promise<Workbench> {
    if (!this.browser || !this.codeServer) throw new Error("the harness has not started");
    const page = await this.browser.newPage({ viewport: { width: 1400, height: 800 } });
    page.setDefaultTimeout(PATIENCE);
    await page.goto(`${this.codeServer.address}/?folder=${encodeURIComponent(folder)}`);
    await page
      .getByRole("button", { name: trust === "trusted" ? /^Yes, I trust/ : /^No, I don't trust/ })
      .click();
    return new Workbench(page, folder);
  }
}
