import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join, relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { PROJECT } from '../../support/sandbox';
import { registerScriptedModel } from '../support/model';
import { connectToPage, screenshot } from '../support/page';
import { resetWindow } from './reset';
import { DRIVER_FOLDER, RUN } from './run';
import { isSecondWindow, obeyFirstWindow } from './second-window';

const tell = (event) => appendFileSync(RUN.events, `${JSON.stringify(event)}\n`);

export function activate(context, suiteLoaders) {
  context.subscriptions.push(registerScriptedModel());
  if (isSecondWindow()) return obeyFirstWindow();
  // Not awaited: the editor would wait for this extension's model until the activation ends.
  runMocha(suiteLoaders)
    .catch((error) => tell({ type: 'fail', title: 'the test driver', cause: describeFailure(error) }))
    .finally(() => tell({ type: 'end' }));
}

async function runMocha(suiteLoaders) {
  if (existsSync(RUN.events)) throw new Error('The extension host restarted in the middle of the run.');
  await connectToPage();
  tell({ type: 'start' });
  await vscode.extensions.getExtension('context-surf.context-surf').activate();
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({
    timeout: 2 * RUN.patience,
    bail: RUN.bail,
    reporter: Reporter,
    forbidOnly: true,
    forbidPending: true,
  });
  if (RUN.grep) mocha.fgrep(RUN.grep);
  if (RUN.only) mocha.grep(new RegExp(`^(?:${RUN.only.map((title) => title.replace(/\W/g, '\\$&')).join('|')})$`));
  mocha.suite.emit('pre-require', globalThis, 'suites', mocha);
  beforeEach(resetWindow);
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await screenshot(`failed-${this.currentTest.title}`).catch(() => {});
  });
  for (const load of suiteLoaders) load();
  await new Promise((done) => {
    const runner = mocha.run(done);
    // The process is the editor's: a stray rejection in any other extension must not fail a test of ours.
    process.off('unhandledRejection', runner.unhandled).off('uncaughtException', runner.uncaught);
  });
}

function Reporter(runner) {
  runner.on('suite', ({ title }) => title && tell({ type: 'suite', title }));
  runner.on('pass', ({ title, duration }) => tell({ type: 'pass', title, duration }));
  runner.on('fail', (test, error) =>
    tell({ type: 'fail', title: test.fullTitle(), isTest: test.type === 'test', cause: describeFailure(error) }),
  );
}

/** The places in the tests' own files, then the message. */
function describeFailure(error) {
  const map = new SourceMap(JSON.parse(readFileSync(join(DRIVER_FOLDER, 'main.js.map'), 'utf8')));
  const places = [...String(error.stack).matchAll(/test-driver[\\/]main\.js:(\d+):(\d+)/g)].map(([, line, column]) => {
    const { originalSource = '', originalLine } = map.findEntry(line - 1, column - 1);
    return `     at ${relative(PROJECT, resolve(DRIVER_FOLDER, originalSource))}:${originalLine + 1}`;
  });
  return [...places, error.message].join('\n');
}
