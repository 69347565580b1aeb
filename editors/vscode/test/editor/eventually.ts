import { setTimeout } from "node:timers/promises";

/** Only a failing test waits this long. */
export const PATIENCE = 120_000;

/** Repeats `attempt` until it does not throw. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
