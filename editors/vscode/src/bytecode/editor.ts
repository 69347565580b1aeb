import path from "node:path";
import {
  window,
  workspace,
  type CustomReadonlyEditorProvider,
  type Uri,
  type ViewColumn,
} from "vscode";

import { messageOf, requireTrust, showError } from "../messages";
import { textUri } from "./file-system";

export async function showBytecode(file: Uri, viewColumn?: ViewColumn): Promise<void> {
  requireTrust("Reading bytecode");
  if (file.scheme !== "file") throw new Error("Only bytecode that is on disk can be read.");
  const document = await workspace
    .openTextDocument(textUri(file))
    .then(undefined, (error: unknown) => {
      // VS Code puts our own URI before the reason.
      const reason = messageOf(error).replace(/^.*? Detail: /, "");
      throw new Error(`Cannot read ${path.basename(file.fsPath)}: ${reason}`);
    });
  await window.showTextDocument(document, { viewColumn, preview: false });
}

/** Only a custom editor can claim a binary file. This one hands over to a text editor at once. */
export const bytecodeEditor: CustomReadonlyEditorProvider = {
  openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),

  resolveCustomEditor({ uri }, panel) {
    // Not awaited, since the panel can be closed only once it is resolved.
    void showBytecode(uri, panel.viewColumn)
      .catch(showError)
      .finally(() => setTimeout(() => void panel.dispose()));
  },
};
