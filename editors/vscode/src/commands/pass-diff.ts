import { Uri } from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";

import { showNote } from "../messages";
import { PASS_DIFF, type Spot, type ToolText } from "../requests";
import { activeEditor, type Context } from "./context";

const HEADER = "// -----// IR Dump";

export async function passDiff({ server, outputs }: Context, spot: Spot): Promise<void> {
  const { client } = await server.running();
  const params = { command: PASS_DIFF, arguments: [{ ...spot, quiet: true }] };
  const { output } = (await client.sendRequest(ExecuteCommandRequest.type, params)) as ToolText;
  if (output === "") showNote("This pass changed nothing.");
  else await outputs.show(Uri.parse(spot.uri), ".diff", output);
}

export async function passDiffAtCursor(context: Context): Promise<void> {
  const { document, selection } = activeEditor("mlir");
  let line = selection.active.line;
  while (line >= 0 && !document.lineAt(line).text.startsWith(HEADER)) line--;
  if (line < 0)
    showNote("Put the cursor in a pass's part of a dump from --mlir-print-ir-after-all.");
  else await passDiff(context, { uri: document.uri.toString(), position: { line, character: 0 } });
}
