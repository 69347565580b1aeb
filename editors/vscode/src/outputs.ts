import {
  EventEmitter,
  Uri,
  ViewColumn,
  window,
  workspace,
  type TextDocumentContentProvider,
} from "vscode";

import { OUTPUT_SCHEME } from "./names";

/** Read-only documents, which close without asking to be saved. */
export class Outputs implements TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  /** The document is named after `source`, and the end of `suffix` picks its language. */
  async show(source: Uri, suffix: string, text: string): Promise<void> {
    const stem = source.path.replace(/^\/?/, "/").replace(/\.\w+$/, "");
    const uri = Uri.from({ scheme: OUTPUT_SCHEME, path: stem + suffix });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    const shown = window.visibleTextEditors.find(
      (it) => it.document.uri.toString() === uri.toString(),
    );
    await window.showTextDocument(await workspace.openTextDocument(uri), {
      viewColumn: shown?.viewColumn ?? ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  provideTextDocumentContent(uri: Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  forget(uri: Uri): void {
    this.texts.delete(uri.toString());
  }
}
