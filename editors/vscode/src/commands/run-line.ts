import { Uri, window, type TextEditor } from "vscode";
import { CodeLensRequest, ExecuteCommandRequest } from "vscode-languageclient/node";

import { requireTrust, showNote } from "../messages";
import { withoutIcons } from "../plain-text";
import { cancellable, RUN_LINE, type Spot, type ToolText } from "../requests";
import { activeEditor, type Context } from "./context";

export async function runLine({ server, outputs }: Context, spot: Spot): Promise<void> {
  requireTrust("A RUN line");
  const { client } = await server.running();
  const params = { command: RUN_LINE, arguments: [{ ...spot, quiet: true }] };
  const { output } = await cancellable<ToolText>("Running the RUN line", (token) =>
    client.sendRequest(ExecuteCommandRequest.type, params, token),
  );
  await outputs.show(Uri.parse(spot.uri), `.run-${spot.position.line + 1}.mlir`, output);
}

export async function runLineAtCursor(context: Context): Promise<void> {
  const editor = activeEditor("mlir");
  const { client } = await context.server.running();
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
  const lenses = (await client.sendRequest(CodeLensRequest.type, { textDocument })) ?? [];
  const spots = lenses
    .filter((lens) => lens.command?.command === RUN_LINE)
    .map((lens) => ({ uri: textDocument.uri, position: lens.range.start }));
  if (spots.length === 0) {
    showNote("No RUN line here starts with a *-opt tool that can be run without lit.");
    return;
  }
  const spot = await choose(spots, editor);
  if (spot) await runLine(context, spot);
}

/** The RUN line that the cursor is in, else the only one, else the one that the user picks. */
async function choose(
  spots: Spot[],
  { document, selection }: TextEditor,
): Promise<Spot | undefined> {
  let line = selection.active.line;
  while (
    line > 0 &&
    document
      .lineAt(line - 1)
      .text.trimEnd()
      .endsWith("\\")
  )
    line--;
  const atCursor = spots.find((spot) => spot.position.line === line);
  if (atCursor || spots.length === 1) return atCursor ?? spots[0];

  const items = spots.map((spot) => ({
    label: withoutIcons(document.lineAt(spot.position.line).text.slice(spot.position.character)),
    description: `line ${spot.position.line + 1}`,
    spot,
  }));
  return (await window.showQuickPick(items, { placeHolder: "The RUN line to run" }))?.spot;
}
