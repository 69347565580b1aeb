// What the server answers beyond the protocol.

import { CancellationError, ProgressLocation, window, type CancellationToken } from "vscode";
import { RequestType, type Position } from "vscode-languageclient/node";

import { NAME } from "./names";

export interface ToolText {
  output: string;
}

export type PdllOutput = "ast" | "mlir" | "cpp";

/** The argument of a code lens. */
export interface Spot {
  uri: string;
  position: Position;
}

export const RUN_LINE = `${NAME}.runLine`;
export const PASS_DIFF = `${NAME}.passDiff`;

export const FROM_BYTECODE = new RequestType<{ uri: string }, ToolText, void>(
  "mlir/convertFromBytecode",
);
export const TO_BYTECODE = new RequestType<{ uri: string }, ToolText, void>(
  "mlir/convertToBytecode",
);
export const VIEW_PDLL = new RequestType<{ uri: string; kind: PdllOutput }, ToolText | null, void>(
  "pdll/viewOutput",
);

/** Shows progress with a button that cancels the request, and so stops its tool. */
export function cancellable<T>(
  title: string,
  request: (token: CancellationToken) => Promise<T>,
): Thenable<T> {
  const options = { title, location: ProgressLocation.Notification, cancellable: true };
  return window.withProgress(options, (_, token) =>
    request(token).catch((error: unknown) => {
      throw token.isCancellationRequested ? new CancellationError() : error;
    }),
  );
}
