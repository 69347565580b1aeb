import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

import { NAME } from "../names";
import { isInside } from "../paths";
import type { ServerSettings } from "../settings";

const PROJECT_MARKERS = [`${NAME}.toml`, ".git", ".hg", ".jj"];

type Sources = Pick<ServerSettings, "mlir" | "include" | "define" | "databases" | "exclude">;

export interface Invocation {
  folder: string;
  flags: string[];
}

/** How to run `status` so that it finds what the server finds for `file`. */
export function statusInvocation(
  file: string | undefined,
  workspaceFolders: string[],
  settings: Sources,
): Invocation {
  const around = workspaceFolders
    .filter((it) => file && isInside(file, it))
    .sort()
    .at(-1);
  const base = around ?? workspaceFolders[0] ?? homedir();
  const folder = file ? projectFolder(path.dirname(file), around) : base;

  const absolute = (written: string) => path.resolve(base, written);
  const mlir = settings.mlir === undefined ? [] : [settings.mlir];
  const prefix = path.relative(base, folder).replaceAll(path.sep, "/");
  const rebased = (glob: string) =>
    glob.startsWith("**") ? glob : path.posix.relative(prefix, glob) || ".";
  const flags = [
    ...mlir.map((it) => `--mlir=${it === "bundled" ? it : absolute(it)}`),
    ...settings.include.map((it) => `-I=${absolute(it)}`),
    ...settings.define.map((it) => `-D=${it}`),
    ...settings.databases.map((it) => `--database=${absolute(it)}`),
    ...settings.exclude.map((it) => `--exclude=${rebased(it)}`),
  ];
  return { folder, flags };
}

/** `status` takes its own folder for the editor's, so it runs as far up as the project is the same. */
function projectFolder(folder: string, workspaceFolder: string | undefined): string {
  if (workspaceFolder === undefined || isInside(workspaceFolder, folder)) return folder;
  if (PROJECT_MARKERS.some((name) => existsSync(path.join(folder, name)))) return folder;
  return projectFolder(path.dirname(folder), workspaceFolder);
}
