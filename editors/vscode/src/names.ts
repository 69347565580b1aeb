/** The server's program, the section of its settings, and the prefix of commands. */
export const NAME = "mlir-analyzer";

export const LANGUAGES = ["mlir", "pdll", "tablegen"];

export const BYTECODE_SCHEME = `${NAME}-bytecode`;
export const OUTPUT_SCHEME = `${NAME}-output`;
