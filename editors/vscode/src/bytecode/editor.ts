import {
  window,
  workspace,
  type CustomReadonlyEditorProvider,
  type Uri,
  type ViewColumn,
} from "vscode";

import { requireTrust } from "../messages";
import { textUri } from "./file-system";

export async function showBytecode(file: Uri, viewColumn?: ViewColumn): Promise<void> {
  await window.showTextDocument(await openText(file), { viewColumn, preview: false });
}

async function openText(file: Uri) {
  requireTrust("Reading bytecode");
  if (file.scheme !== "file") throw new Error("Only bytecode that is on disk can be read.");
  return workspace.openTextDocument(textUri(file));
}

/** Only a custom editor can claim a binary file. This one hands over to a text editor at once. */
export const bytecodeEditor: CustomReadonlyEditorProvider = {
  async openCustomDocument(uri) {
    // VS Code shows a failure here in the editor's place, with a button to try again.
    await openText(uri);
    return { uri, dispose: () => undefined };
  },

  resolveCustomEditor({ uri }, panel) {
    void showBytecode(uri, panel.viewColumn).then(() => void panel.dispose());
  },
};
