import * as vscode from 'vscode';
import { describeError, SurfError } from '../../../base/errors';
import { tell } from './messages';

type Handler = (...args: unknown[]) => unknown;

export interface Commands {
  /** Registers `contextSurf.<name>`, which runs only in a trusted workspace. What it throws is shown with its cause. */
  command: (name: string, handler: Handler) => vscode.Disposable;
  /** As `command`, for one that only displays, and so runs in an untrusted workspace too. */
  displayCommand: (name: string, handler: Handler) => vscode.Disposable;
  /** Runs work that nobody asked for. Its failure goes to the output channel. */
  quietly: (work: () => PromiseLike<unknown>) => void;
  /** Whether a command, or such work, has not ended yet. */
  isBusy: () => boolean;
}

/** For what writes or starts something without being a command, such as a tool. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new SurfError('This workspace is not trusted, so Context Surf only displays. It writes and starts nothing.');
}

/** Throws what ends a command in silence, when the user has dismissed its question. */
export function orCancel<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function createCommands(log: vscode.LogOutputChannel): Commands {
  let running = 0;
  const displayCommand = (name: string, handler: Handler): vscode.Disposable =>
    vscode.commands.registerCommand(`contextSurf.${name}`, async (...args: unknown[]) => {
      running++;
      try {
        return await handler(...args);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) showFailure(log, name, error);
        return undefined;
      } finally {
        running--;
      }
    });
  return {
    displayCommand,
    command: (name, handler) =>
      displayCommand(name, (...args) => {
        requireTrust();
        return handler(...args);
      }),
    quietly(work) {
      running++;
      void Promise.resolve()
        .then(work)
        .catch((error: unknown) => {
          if (!(error instanceof vscode.CancellationError)) log.error(describeError(error));
        })
        .finally(() => running--);
    },
    isBusy: () => running > 0,
  };
}

function showFailure(log: vscode.LogOutputChannel, name: string, error: unknown): void {
  const isUnforeseen = error instanceof Error && !(error instanceof SurfError);
  log.error(`${name}: ${(isUnforeseen && error.stack) || describeError(error)}`);
  const offers = isUnforeseen ? [{ title: 'Show Log', command: 'contextSurf.showLog' }] : [];
  if (!vscode.workspace.isTrusted) offers.push({ title: 'Manage Trust', command: 'workbench.trust.manage' });
  tell({ text: describeError(error), level: 'error', offers });
}
