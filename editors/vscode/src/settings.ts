import path from "node:path";
import { workspace } from "vscode";

import { NAME } from "./names";
import { expand } from "./paths";

/** The keys under which LLVM's MLIR extension keeps its compilation databases. */
const LLVM_DATABASES = ["mlir.tablegen_compilation_databases", "mlir.pdll_compilation_databases"];

export const SERVER_SECTIONS = [NAME, ...LLVM_DATABASES];

/** As the server reads them. It reports the mistakes in what is `unknown` here. */
export interface ServerSettings {
  mlir?: string;
  include: string[];
  define: string[];
  databases: string[];
  exclude: string[];
  extensions: string[];
  severity: unknown;
  override: unknown;
  tools?: unknown;
}

export function serverSettings(): ServerSettings {
  const own = workspace.getConfiguration(NAME);
  const paths = (key: string) => expandAll(own.get(key), workspaceFolders()[0]);
  return {
    mlir: paths("mlir")[0],
    include: paths("include"),
    define: strings(own.get("define")),
    databases: [...new Set([...paths("databases"), ...llvmDatabases()])],
    exclude: strings(own.get("exclude")),
    extensions: strings(own.get("extensions")),
    severity: own.get("severity"),
    override: own.get("override"),
    tools: workspace.isTrusted ? tools() : undefined,
  };
}

export function serverPathSetting(): string {
  return strings(workspace.getConfiguration(NAME).get("server.path"))[0] ?? "";
}

export function workspaceFolders(): string[] {
  return foldersOnDisk().map((folder) => folder.fsPath);
}

function foldersOnDisk() {
  return (workspace.workspaceFolders ?? [])
    .map(({ uri }) => uri)
    .filter((uri) => uri.scheme === "file");
}

function tools() {
  const own = workspace.getConfiguration(`${NAME}.tools`);
  const paths = Object.entries(own.get<object | null>("paths") ?? {}).flatMap(([name, written]) =>
    expandAll(written, workspaceFolders()[0]).map((file) => [name, file] as const),
  );
  return {
    paths: Object.fromEntries(paths),
    "check-on-save": own.get("check-on-save"),
    "timeout-seconds": own.get("timeout-seconds"),
  };
}

/** Each folder of a workspace may have its own. */
function llvmDatabases(): string[] {
  const folders = foldersOnDisk();
  return (folders.length > 0 ? folders : [undefined]).flatMap((folder) => {
    const all = workspace.getConfiguration(undefined, folder);
    const files = LLVM_DATABASES.flatMap((key) => expandAll(all.get(key), folder?.fsPath));
    return files.map((file) => path.resolve(folder?.fsPath ?? "", file));
  });
}

function expandAll(value: unknown, folder: string | undefined): string[] {
  return strings(value).flatMap((written) => expand(written, folder) ?? []);
}

/** VS Code hands over whatever the settings file holds, of any type. */
function strings(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && item !== "");
}
