import { randomUUID } from "node:crypto";
import type { Uri } from "vscode";
import {
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
} from "vscode-languageclient/node";

import { requireTrust } from "../messages";
import { FROM_BYTECODE, TO_BYTECODE } from "../requests";
import type { Server } from "../server";

export async function textOfBytecode(server: Server, file: Uri): Promise<string> {
  requireTrust("Reading bytecode");
  const { client } = await server.running();
  return (await client.sendRequest(FROM_BYTECODE, { uri: file.toString() })).output;
}

export async function bytecodeOfText(server: Server, text: string): Promise<Uint8Array> {
  requireTrust("Writing bytecode");
  const { client } = await server.running();
  // The server converts only open documents, and what is being saved need not be one's current text.
  const uri = `untitled:${randomUUID()}.mlir`;
  await client.sendNotification(DidOpenTextDocumentNotification.type, {
    textDocument: { uri, languageId: "mlir", version: 1, text },
  });
  try {
    return Buffer.from((await client.sendRequest(TO_BYTECODE, { uri })).output, "base64");
  } finally {
    await client.sendNotification(DidCloseTextDocumentNotification.type, { textDocument: { uri } });
  }
}
