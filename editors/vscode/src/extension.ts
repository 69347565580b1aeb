import { commands, window, workspace, type ExtensionContext } from "vscode";

import { bytecodeEditor } from "./bytecode/editor";
import { BytecodeFileSystem } from "./bytecode/file-system";
import { openBytecode, saveAsBytecode } from "./commands/bytecode";
import type { Context } from "./commands/context";
import { passDiff, passDiffAtCursor } from "./commands/pass-diff";
import { viewPdllOutput } from "./commands/pdll-output";
import { runLine, runLineAtCursor } from "./commands/run-line";
import { showStatus } from "./commands/show-status";
import { log, showError } from "./messages";
import { BYTECODE_SCHEME, NAME, OUTPUT_SCHEME } from "./names";
import { Outputs } from "./outputs";
import { PASS_DIFF, type Spot } from "./requests";
import { Server } from "./server";
import { SERVER_SECTIONS } from "./settings";
import { StatusItem } from "./status/item";

const COMMANDS: Record<string, (context: Context) => Promise<void> | void> = {
  restart: ({ server }) => server.restart(),
  showLog: () => {
    log.show(true);
  },
  showStatus,
  runLineAtCursor,
  passDiffAtCursor,
  viewPdllOutput,
  openBytecode,
  saveAsBytecode,
};

let activeServer: Server | undefined;

export function activate({ extensionPath, subscriptions }: ExtensionContext): void {
  const outputs = new Outputs();
  const server: Server = new Server(extensionPath, (command, [spot]) =>
    (command === PASS_DIFF ? passDiff : runLine)({ server, outputs }, spot as Spot).catch(
      showError,
    ),
  );
  const reconfigure = () => server.reconfigure().catch(showError);

  subscriptions.push(
    new StatusItem(server),
    ...Object.entries(COMMANDS).map(([name, run]) =>
      commands.registerCommand(`${NAME}.${name}`, () => run({ server, outputs })?.catch(showError)),
    ),
    window.registerCustomEditorProvider(`${NAME}.bytecode`, bytecodeEditor),
    workspace.registerFileSystemProvider(BYTECODE_SCHEME, new BytecodeFileSystem(server), {
      isCaseSensitive: true,
    }),
    workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, outputs),
    workspace.onDidCloseTextDocument(({ uri }) => {
      outputs.forget(uri);
    }),
    workspace.onDidGrantWorkspaceTrust(reconfigure),
    workspace.onDidChangeWorkspaceFolders(reconfigure),
    workspace.onDidChangeConfiguration((change) => {
      if (SERVER_SECTIONS.some((section) => change.affectsConfiguration(section)))
        void reconfigure();
    }),
  );
  activeServer = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
