// The suites share one code-server. Each has a window and a copy of `examples` of its own.

import { after, before, describe } from "node:test";

import { Harness } from "./harness";
import { bytecode } from "./suites/bytecode";
import { commands } from "./suites/commands";
import { features } from "./suites/features";
import { settings } from "./suites/settings";
import { trust } from "./suites/trust";

describe("the packaged extension", () => {
  const harness = new Harness();
  before(() => harness.start());
  after(() => harness.stop());

  for (const suite of [features, commands, bytecode, settings, trust]) {
    describe(suite.name, () => {
      suite(harness);
    });
  }
});
