import { MARKDOWN } from "./markdown";
import { MLIR } from "./mlir";
import { PDLL } from "./pdll";
import { TABLEGEN } from "./tablegen";

export const GRAMMARS = [MLIR, PDLL, TABLEGEN, MARKDOWN];
