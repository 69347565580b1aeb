import { setTimeout } from "node:timers/promises";
import {
  CloseAction,
  LanguageClient,
  Message,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type ErrorHandler,
  type Middleware,
} from "vscode-languageclient/node";

import { log, messageOf } from "./messages";
import { BYTECODE_SCHEME, LANGUAGES, NAME, OUTPUT_SCHEME } from "./names";
import { withoutLinks } from "./plain-text";
import { serverSettings } from "./settings";

/** Not `git` and its kin: an old version of a file would be checked against today's dialects. */
const SCHEMES = ["file", "untitled", BYTECODE_SCHEME, OUTPUT_SCHEME];

const START_SECONDS = 60;

export type LensHandler = NonNullable<Middleware["executeCommand"]>;

/** Leaves a program that never was a server to the caller: it is not retried, nor reported twice. */
class Client extends LanguageClient {
  override createDefaultErrorHandler(): ErrorHandler {
    const usual = super.createDefaultErrorHandler();
    return {
      error: usual.error.bind(usual),
      closed: () => (this.initializeResult ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }

  override error(message: string, data?: unknown, notify?: boolean | "force"): void {
    super.error(message, data, this.initializeResult ? notify : false);
  }
}

/** A program that never answers would otherwise hold up every later start. */
export async function startClient(program: string, onLens: LensHandler): Promise<LanguageClient> {
  const client = createClient(program, onLens);
  const timeout = setTimeout(START_SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`it gave no answer in ${START_SECONDS} s`);
  });
  try {
    await Promise.race([client.start(), timeout]);
    return client;
  } catch (error) {
    client.serverProcess?.kill();
    throw new Error(`"${program}" did not start as a language server: ${messageOf(error)}`);
  }
}

function createClient(program: string, onLens: LensHandler): LanguageClient {
  return new Client(
    NAME,
    NAME,
    { command: program },
    {
      documentSelector: SCHEMES.flatMap((scheme) =>
        LANGUAGES.map((language) => ({ scheme, language })),
      ),
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: onLens,
        handleWorkDoneProgress(token, progress, next) {
          next(token, { ...progress, message: progress.message && withoutLinks(progress.message) });
        },
      },
      // A handler for the notification would miss those that come before `initialize` is answered.
      connectionOptions: {
        messageStrategy: { handleMessage: (message, next) => next(asPlainText(message)) },
      },
    },
  );
}

function asPlainText(message: Message): Message {
  if (Message.isNotification(message) && message.method === ShowMessageNotification.method) {
    const shown = message.params as { message: string };
    shown.message = withoutLinks(shown.message);
  }
  return message;
}
