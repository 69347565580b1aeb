import {
  EventEmitter,
  FileChangeType,
  FileSystemError,
  RelativePattern,
  Uri,
  workspace,
  type Disposable,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from "vscode";

import { messageOf } from "../messages";
import { BYTECODE_SCHEME } from "../names";
import { withoutLinks } from "../plain-text";
import type { Server } from "../server";
import { bytecodeOfText, textOfBytecode } from "./convert";

/** This gives the text its language, and keeps it from being taken for bytecode again. */
const TEXT_SUFFIX = ".mlir";

export function textUri(file: Uri): Uri {
  return file.with({ scheme: BYTECODE_SCHEME, path: file.path + TEXT_SUFFIX });
}

function fileUri(text: Uri): Uri {
  const path = text.path.endsWith(TEXT_SUFFIX)
    ? text.path.slice(0, -TEXT_SUFFIX.length)
    : text.path;
  return text.with({ scheme: "file", path });
}

/** Presents `a.mlirbc` as the text file `a.mlirbc.mlir`. */
export class BytecodeFileSystem implements FileSystemProvider {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly server: Server) {}

  stat(uri: Uri): Thenable<FileStat> {
    return workspace.fs.stat(fileUri(uri));
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from(await textOfBytecode(this.server, fileUri(uri)).catch(fail));
  }

  async writeFile(uri: Uri, content: Uint8Array): Promise<void> {
    const bytecode = await bytecodeOfText(this.server, new TextDecoder().decode(content)).catch(
      fail,
    );
    await workspace.fs.writeFile(fileUri(uri), bytecode);
  }

  watch(uri: Uri): Disposable {
    const file = fileUri(uri);
    const watcher = workspace.createFileSystemWatcher(
      new RelativePattern(Uri.joinPath(file, ".."), "*"),
    );
    const report = (changed: Uri) => {
      if (changed.fsPath === file.fsPath)
        this.changed.fire([{ type: FileChangeType.Changed, uri }]);
    };
    watcher.onDidChange(report);
    watcher.onDidCreate(report);
    return watcher;
  }

  readonly readDirectory = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

/** VS Code quotes the error in a notification. */
function fail(error: unknown): never {
  throw new Error(withoutLinks(messageOf(error)));
}

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
