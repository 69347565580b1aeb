import { window } from "vscode";

import { requireTrust } from "../messages";
import { cancellable, VIEW_PDLL } from "../requests";
import { activeEditor, type Context } from "./context";

const CHOICES = [
  {
    label: "MLIR",
    description: "The patterns in the PDL dialect",
    output: "mlir",
    suffix: ".pdl.mlir",
  },
  {
    label: "C++",
    description: "The code that a build includes",
    output: "cpp",
    suffix: ".pdl.cpp",
  },
  { label: "AST", description: "The syntax tree", output: "ast", suffix: ".ast.txt" },
] as const;

export async function viewPdllOutput({ server, outputs }: Context): Promise<void> {
  requireTrust("Viewing PDLL output");
  const { uri } = activeEditor("pdll").document;
  const choice = await window.showQuickPick(CHOICES, { placeHolder: "The output to view" });
  if (!choice) return;
  const { client } = await server.running();
  const answer = await cancellable("Running mlir-pdll", (token) =>
    client.sendRequest(VIEW_PDLL, { uri: uri.toString(), kind: choice.output }, token),
  );
  if (!answer) throw new Error("The server does not have this file. Save it to disk first.");
  await outputs.show(uri, choice.suffix, answer.output);
}
