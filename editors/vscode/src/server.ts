import { EventEmitter, workspace } from "vscode";
import {
  DidChangeConfigurationNotification,
  State,
  type LanguageClient,
} from "vscode-languageclient/node";

import { startClient, type LensHandler } from "./client";
import { locateServer } from "./locate-server";
import { log, messageOf, Refusal, showError } from "./messages";
import { NAME } from "./names";
import { serverPathSetting, serverSettings, workspaceFolders } from "./settings";

export interface Running {
  client: LanguageClient;
  program: string;
}

/** The one server process of this window. */
export class Server {
  private readonly changed = new EventEmitter<void>();
  /** Fires when the server has started, has stopped, or has been given new settings. */
  readonly onDidChange = this.changed.event;

  /** Starts and stops are chained here, so that they never overlap. */
  private current = Promise.resolve<Running | undefined>(undefined);

  constructor(
    private readonly extensionFolder: string,
    private readonly onLens: LensHandler,
  ) {}

  async restart(): Promise<void> {
    this.current = this.current.then(shutDown).then(() => this.start());
    await this.current;
    this.changed.fire();
  }

  async stop(): Promise<void> {
    await (this.current = this.current.then(shutDown));
  }

  /** Waits for a start that is under way. */
  async ifRunning(): Promise<Running | undefined> {
    const started = await this.current;
    return started?.client.isRunning() ? started : undefined;
  }

  async running(): Promise<Running> {
    const running = await this.ifRunning();
    if (running) return running;
    throw new Refusal(`The ${NAME} server is not running.`, {
      title: "Restart Server",
      command: `${NAME}.restart`,
    });
  }

  /** Follows a change of settings, folders or trust. Only another program needs a restart. */
  async reconfigure(): Promise<void> {
    const running = await this.ifRunning();
    if (!running || !this.wouldChoose(running.program)) return this.restart();
    await running.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [NAME]: serverSettings() },
    });
    this.changed.fire();
  }

  private async start(): Promise<Running | undefined> {
    try {
      const program = this.locate();
      log.info(`Starting ${program}`);
      const client = await startClient(program, this.onLens);
      // The client restarts a server that has crashed, a few times.
      client.onDidChangeState(({ newState }) => {
        if (newState !== State.Starting) this.changed.fire();
      });
      return { client, program };
    } catch (error) {
      const remedy = { title: "Open Settings", command: "workbench.action.openSettings" };
      showError(new Refusal(messageOf(error), { ...remedy, argument: `${NAME}.server.path` }));
      return undefined;
    }
  }

  private locate(): string {
    return locateServer({
      setting: serverPathSetting(),
      extensionFolder: this.extensionFolder,
      workspaceFolders: workspaceFolders(),
      isTrusted: workspace.isTrusted,
      searchPath: process.env.PATH ?? "",
    });
  }

  private wouldChoose(program: string): boolean {
    try {
      return this.locate() === program;
    } catch {
      return false;
    }
  }
}

async function shutDown(running: Running | undefined): Promise<undefined> {
  // The client kills a server that does not stop in time.
  await running?.client.dispose().catch((error: unknown) => {
    log.warn(messageOf(error));
  });
}
