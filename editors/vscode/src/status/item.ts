import { Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";

import { messageOf } from "../messages";
import { LANGUAGES, NAME } from "../names";
import type { Server } from "../server";
import { activeInvocation, queryStatus } from "./query";
import { summarise, type Status, type Summary } from "./summary";

/** The files that decide which MLIR is used, and whether a project's dialects can be read. */
const SOURCES = `**/{${NAME}.toml,CMakeCache.txt,*_compile_commands.yml,*.td}`;
/** A build or a checkout changes many of them, and `status` evaluates the whole project. */
const QUIET_MILLISECONDS = 2000;

/** Shows which MLIR the active file is checked against. */
export class StatusItem {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  private readonly byFolder = new Map<string, Promise<Summary>>();
  private readonly subscriptions: Disposable;
  private latestUpdate = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {
    this.item.name = NAME;
    this.item.text = "$(loading~spin) MLIR";
    const watcher = workspace.createFileSystemWatcher(SOURCES);
    const refreshSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(this.refresh, QUIET_MILLISECONDS);
    };
    this.subscriptions = Disposable.from(
      this.item,
      watcher,
      watcher.onDidChange(refreshSoon),
      watcher.onDidCreate(refreshSoon),
      watcher.onDidDelete(refreshSoon),
      server.onDidChange(this.refresh),
      window.onDidChangeActiveTextEditor(() => this.update()),
      // A change of language opens the document anew.
      workspace.onDidOpenTextDocument(() => this.update()),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private readonly refresh = () => {
    this.byFolder.clear();
    void this.update();
  };

  private async update(): Promise<void> {
    const update = ++this.latestUpdate;
    if (!LANGUAGES.includes(window.activeTextEditor?.document.languageId ?? "")) {
      this.item.hide();
      return;
    }
    this.item.show();
    const running = await this.server.ifRunning();
    const { text, tooltip } = running
      ? await this.summary(running.program)
      : { text: "$(error) MLIR", tooltip: "The server is not running. Click to start it." };
    if (update !== this.latestUpdate) return;
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = `${NAME}.${running ? "showStatus" : "restart"}`;
    this.item.backgroundColor = running
      ? undefined
      : new ThemeColor("statusBarItem.errorBackground");
  }

  private summary(program: string): Promise<Summary> {
    const invocation = activeInvocation();
    const summary =
      this.byFolder.get(invocation.folder) ??
      queryStatus(program, invocation, "json")
        .then((json) => summarise(JSON.parse(json) as Status))
        .catch((error: unknown) => ({ text: "$(warning) MLIR", tooltip: messageOf(error) }));
    this.byFolder.set(invocation.folder, summary);
    return summary;
  }
}
