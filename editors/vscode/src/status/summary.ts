import { withoutIcons } from "../plain-text";

/** Part of what `status --format json` prints. */
export interface Status {
  release: string | null;
  mlir_include: string | null;
  found_by: string;
  is_assumed: boolean;
  lacks_mlir: boolean;
  project: string;
  databases: { path: string; error: string | null }[];
  project_files: { path: string; error: string | null }[];
}

export interface Summary {
  text: string;
  /** Plain text. */
  tooltip: string;
}

export function summarise(status: Status): Summary {
  const name = status.release === null ? "MLIR" : `MLIR ${status.release}`;
  const failed = [...status.databases, ...status.project_files].filter((it) => it.error !== null);
  const problem = status.lacks_mlir
    ? "The project's dialects need MLIR's .td files, which were not found."
    : failed[0] &&
      `Could not read ${failed[0].path}${failed.length > 1 ? ` and ${failed.length - 1} more` : ""}`;
  const lines = [
    `${name} (${status.found_by})`,
    status.mlir_include,
    status.is_assumed && "This version is assumed. Build the project, or set mlir-analyzer.mlir.",
    `Project: ${status.project}`,
    problem,
  ];
  const label = withoutIcons(status.mlir_include === null ? `${name} (bundled)` : name);
  return {
    text: problem ? `$(warning) ${label}` : label,
    tooltip: lines.filter(Boolean).join("\n"),
  };
}
