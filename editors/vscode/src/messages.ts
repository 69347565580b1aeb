import { CancellationError, commands, window, workspace } from "vscode";

import { NAME } from "./names";
import { withoutLinks } from "./plain-text";

const LONGEST_MESSAGE = 500;

export const log = window.createOutputChannel(NAME, { log: true });

/** A button of a message. */
export interface Remedy {
  title: string;
  command: string;
  argument?: string;
}

const SHOW_LOG: Remedy = { title: "Show Log", command: `${NAME}.showLog` };

/** An error that has a better remedy than reading the log. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly remedy: Remedy,
  ) {
    super(message);
  }
}

export function requireTrust(action: string): void {
  if (workspace.isTrusted) return;
  throw new Refusal(`${action} runs one of your MLIR tools, so it needs a trusted workspace.`, {
    title: "Manage Trust",
    command: "workbench.trust.manage",
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(error: unknown): void {
  if (error instanceof CancellationError) return;
  const message = messageOf(error);
  log.error(message);
  const start =
    message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message;
  const remedy = error instanceof Refusal ? error.remedy : SHOW_LOG;
  void window
    .showErrorMessage(withoutLinks(start), remedy)
    .then((chosen) => chosen && commands.executeCommand(chosen.command, chosen.argument));
}

export function showNote(message: string): void {
  void window.showInformationMessage(withoutLinks(message));
}
