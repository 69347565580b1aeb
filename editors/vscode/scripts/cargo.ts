import { spawnSync } from "node:child_process";

import manifest from "../package.json";
import { REPOSITORY } from "./folders";

interface CargoMessage {
  target?: { name: string };
  executable?: string | null;
}

/** Gives the binary's path, which Cargo's own settings can move. */
export function buildServer(): string {
  const args = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const { error, status, stdout } = spawnSync("cargo", args, {
    cwd: REPOSITORY,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (error)
    throw new Error(`cannot run cargo (${error.message}); install Rust, or pass --server PATH`);
  if (status !== 0) throw new Error("cargo could not build the server");

  const lines = stdout.split("\n").filter((line) => line.startsWith("{"));
  const messages = lines.map((line) => JSON.parse(line) as CargoMessage);
  const built = messages.find((it) => it.executable && it.target?.name === manifest.name);
  if (!built?.executable) throw new Error(`cargo built no program called ${manifest.name}`);
  return built.executable;
}
