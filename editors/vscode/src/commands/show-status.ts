import { ProgressLocation, Uri, window } from "vscode";

import { NAME } from "../names";
import { activeInvocation, queryStatus } from "../status/query";
import type { Context } from "./context";

export async function showStatus({ server, outputs }: Context): Promise<void> {
  const { program } = await server.running();
  const text = await window.withProgress(
    { location: ProgressLocation.Window, title: "Reading the project" },
    () => queryStatus(program, activeInvocation(), "text"),
  );
  await outputs.show(Uri.file(NAME), " status.txt", text);
}
