import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { window } from "vscode";

import { serverSettings, workspaceFolders } from "../settings";
import { statusInvocation, type Invocation } from "./invocation";

const LIMITS = { timeout: 300_000, maxBuffer: 64 << 20 };

/** For the project of the active file, or else that of the workspace. */
export function activeInvocation(): Invocation {
  const uri = window.activeTextEditor?.document.uri;
  const file = uri?.scheme === "file" ? uri.fsPath : undefined;
  return statusInvocation(file, workspaceFolders(), serverSettings());
}

export async function queryStatus(
  program: string,
  { folder, flags }: Invocation,
  format: "text" | "json",
): Promise<string> {
  try {
    const args = ["status", `--format=${format}`, ...flags];
    return (await promisify(execFile)(program, args, { cwd: folder, ...LIMITS })).stdout;
  } catch (error) {
    const { stderr } = error as { stderr?: string };
    throw stderr ? new Error(stderr.trim()) : error;
  }
}
