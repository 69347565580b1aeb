import { window, workspace } from "vscode";

import { bytecodeOfText } from "../bytecode/convert";
import { showBytecode } from "../bytecode/editor";
import { activeEditor, type Context } from "./context";

const BYTECODE_FILES = { "MLIR bytecode": ["mlirbc"] };

export async function openBytecode(): Promise<void> {
  const [file] =
    (await window.showOpenDialog({ filters: { ...BYTECODE_FILES, "All files": ["*"] } })) ?? [];
  if (file) await showBytecode(file);
}

export async function saveAsBytecode({ server }: Context): Promise<void> {
  const { document } = activeEditor("mlir");
  const bytecode = await bytecodeOfText(server, document.getText());
  const path = document.uri.path.replace(/(\.mlirbc)?(\.\w+)?$/, ".mlirbc");
  const defaultUri = document.isUntitled ? undefined : document.uri.with({ scheme: "file", path });
  const file = await window.showSaveDialog({ defaultUri, filters: BYTECODE_FILES });
  if (file) await workspace.fs.writeFile(file, bytecode);
}
