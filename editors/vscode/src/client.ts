import {
  LanguageClient,
  Message,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type Middleware,
} from "vscode-languageclient/node";

import { log } from "./messages";
import { BYTECODE_SCHEME, LANGUAGES, NAME, OUTPUT_SCHEME } from "./names";
import { withoutLinks } from "./plain-text";
import { serverSettings } from "./settings";

/** Not `git` and its kin: an old version of a file would be checked against today's dialects. */
const SCHEMES = ["file", "untitled", BYTECODE_SCHEME, OUTPUT_SCHEME];

export type LensHandler = NonNullable<Middleware["executeCommand"]>;

export function createClient(program: string, onLens: LensHandler): LanguageClient {
  return new LanguageClient(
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
