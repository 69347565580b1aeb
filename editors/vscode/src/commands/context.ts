import { window, type TextEditor } from "vscode";

import type { Outputs } from "../outputs";
import type { Server } from "../server";

/** What a command works with. */
export interface Context {
  server: Server;
  outputs: Outputs;
}

/** A key binding can run a command that the palette would hide. */
export function activeEditor(language: string): TextEditor {
  const editor = window.activeTextEditor;
  if (editor?.document.languageId === language) return editor;
  throw new Error(`This command works in ${language.toUpperCase()} files.`);
}
