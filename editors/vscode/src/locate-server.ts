import { accessSync, chmodSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";

import { NAME } from "./names";
import { expand, isInside, usesFolder } from "./paths";

const SUFFIX = process.platform === "win32" ? ".exe" : "";
const SETTING = `"${NAME}.server.path"`;

export interface Surroundings {
  /** The value of `server.path`. */
  setting: string;
  extensionFolder: string;
  workspaceFolders: string[];
  isTrusted: boolean;
  /** The value of `PATH`. */
  searchPath: string;
}

/** The server that the setting names, else the bundled one, else the one on `PATH`. */
export function locateServer(around: Surroundings): string {
  const found = named(around) ?? bundled(around) ?? onPath(NAME, around).find(isAllowed(around));
  if (found !== undefined) return found;
  throw new Error(
    `No server is bundled or on PATH. Run "cargo install --path ." in the sources of ${NAME}, or set ${SETTING}.`,
  );
}

function named(around: Surroundings): string | undefined {
  const { setting, workspaceFolders, isTrusted } = around;
  const file = expand(setting, workspaceFolders[0]);
  if (!file || (usesFolder(setting) && !isTrusted)) return undefined;

  const isName = path.basename(file) === file;
  const advice = `Correct ${SETTING}, or clear it to use the bundled server.`;
  if (!isName && !path.isAbsolute(file)) {
    throw new Error(`The server's path must be absolute, but it is "${file}". ${advice}`);
  }
  const found = isName ? onPath(file, around) : programsAt(file);
  if (found.length === 0) {
    throw new Error(`There is no program "${file}"${isName ? " on PATH" : ""}. ${advice}`);
  }
  return found.find(isAllowed(around));
}

function bundled({ extensionFolder }: Surroundings): string | undefined {
  const file = path.join(extensionFolder, "server", NAME + SUFFIX);
  if (!existsSync(file)) return undefined;
  // A package that was made on Windows records no executable bit.
  if (!isProgram(file)) chmodSync(file, 0o755);
  return file;
}

/** A relative entry of `PATH` would lead into whatever folder is open. */
function onPath(name: string, { searchPath }: Surroundings): string[] {
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.flatMap((folder) => programsAt(path.join(folder, name)));
}

function isAllowed({ isTrusted, workspaceFolders }: Surroundings): (file: string) => boolean {
  const spellings = (file: string) => (existsSync(file) ? [file, realpathSync(file)] : [file]);
  const barred = isTrusted ? [] : workspaceFolders.flatMap(spellings);
  return (file) => !spellings(file).some((it) => barred.some((folder) => isInside(it, folder)));
}

function programsAt(file: string): string[] {
  return [...new Set([file + SUFFIX, file])].filter(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
