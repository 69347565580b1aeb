import { homedir } from "node:os";
import path from "node:path";

const FOLDER_VARIABLE = "${workspaceFolder}";

export function usesFolder(written: string): boolean {
  return written.includes(FOLDER_VARIABLE);
}

/** Fills in `~` and `${workspaceFolder}`. Gives nothing if that needs a folder and none is open. */
export function expand(written: string, folder: string | undefined): string | undefined {
  const expanded = written.replace(/^~(?=$|[/\\])/, () => homedir());
  if (folder === undefined) return usesFolder(written) ? undefined : expanded;
  return expanded.split(FOLDER_VARIABLE).join(folder);
}

export function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
