import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, renameSync } from "node:fs";
import path from "node:path";

import { write } from "../scratch";
import { eventually } from "./eventually";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "always",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface CodeServer {
  address: string;
  /** Replaces the user's settings for the machine that extensions run on. */
  configure(settings: object): void;
  stop(): Promise<void>;
}

export function findProgram(name: string): string {
  const files = (process.env.PATH ?? "").split(path.delimiter).map((it) => path.join(it, name));
  return files.find(existsSync) ?? assert.fail(`${name} must be on PATH`);
}

/** Starts code-server with the package installed, and all of its state in `home`. */
export async function startCodeServer(home: string, vsix: string): Promise<CodeServer> {
  const program = findProgram("code-server");
  const data = path.join(home, "data");
  // Inherited variables could lead it to the editor that these tests were started from.
  const env = {
    HOME: home,
    PATH: [path.dirname(program), process.env.PATH].join(path.delimiter),
    EXTENSIONS_GALLERY: "{}",
  };
  const common = [
    "--user-data-dir",
    data,
    "--extensions-dir",
    path.join(home, "extensions"),
    "--disable-telemetry",
    "--disable-update-check",
  ];
  write(path.join(data, "User/settings.json"), JSON.stringify(USER_SETTINGS));
  const machineSettings = write(path.join(data, "Machine/settings.json"), "{}");
  execFileSync(program, [...common, "--install-extension", vsix], { env });

  const serving = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
  const child = spawn(program, [...common, ...serving], { env, detached: true });
  const exited = once(child, "exit");
  const kill = () => {
    // Its launcher leaves its children running, so the whole group is ended.
    if (child.pid && child.exitCode === null && !child.signalCode)
      process.kill(-child.pid, "SIGKILL");
  };
  process.prependListener("exit", kill);

  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (it: Buffer) => (output += it.toString()));
  return {
    address: await eventually(
      () => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] ?? assert.fail(output),
    ),
    configure(settings) {
      renameSync(write(`${machineSettings}.new`, JSON.stringify(settings)), machineSettings);
    },
    async stop() {
      kill();
      await exited;
    },
  };
}
