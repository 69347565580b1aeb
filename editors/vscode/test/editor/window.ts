import { after, afterEach, before } from "node:test";

import type { Harness } from "./harness";
import type { Workbench } from "./workbench";

/** Gives the tests of a suite one window, with no editor open at the start of each. */
export function useWindow(harness: Harness, open: () => Promise<Workbench>): () => Workbench {
  let workbench: Workbench;
  before(async () => {
    workbench = await open();
  });
  afterEach(() => workbench.reset());
  after(async () => {
    await workbench.page.close();
    harness.configure({});
  });
  return () => workbench;
}
