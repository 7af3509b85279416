import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

/** Everything that has been said since the last call is this, and no more. */
async function saysOnly(...patterns) {
  await settle();
  await eventually(async () => {
    const said = (await ui.notifications()).reverse();
    assert.equal(said.length, patterns.length, said.join('\n'));
    patterns.forEach((pattern, index) => assert.match(said[index], pattern));
  }, RUN.patience);
  await execute('notifications.clearAll');
}

const buttonsOf = async (text) => (await ui.notification(text)).locator('.monaco-button').allTextContents();

function watchRule(text, path) {
  const rule = box.surfJson(['rules', 'add', text]);
  box.surfJson(['rules', 'tripwire', rule.id, '--path', path]);
}

describe('The notices about a session', () => {
  beforeEach(() => setSetting('contextSurf.contextLimit', 100_000));

  it('come for each broken rule, also in a thin session, and offer its remedy', async () => {
    const session = claudeSession(box).tokens(90_000).turn('Add a cart');
    assert.deepEqual(await buttonsOf('running thin'), ['Hand Off Now', 'Write Handoff', 'Turn These Off']);
    await saysOnly(/"Add a cart" is running thin.*90% full/);
    watchRule('Never touch the migrations', 'migrations/');
    watchRule('Leave the lockfile alone', 'yarn.lock');
    session.prompt('Go on').edit('migrations/002.sql').reply('Done.');
    await ui.statusShows('ctx thin · 90% · rule broken');
    await (await ui.openSessions()).shows('Broken: Never touch the migrations | edited migrations/002.sql');
    assert.deepEqual(await buttonsOf('was broken'), ['Get Back on Track', 'Copy Reminder', 'Turn These Off']);
    await screenshot('notice-rule');
    await saysOnly(/"Never touch the migrations" was broken.*"Add a cart" edited migrations\/002\.sql/);
    session.prompt('Go on').edit('yarn.lock').reply('Done.').turn('Go on');
    await ui.clickNotification(/"Leave the lockfile alone" was broken.*yarn\.lock/, 'Copy Reminder');
    await saysOnly(/^Copied .*"Add a cart"/);
    assert.match(await vscode.env.clipboard.readText(), /Leave the lockfile alone/);
  });

  it('come for each trip of the canary, and not for a miss', async () => {
    const session = claudeSession(box).turn('Add a cart', 'Julius · t1 · ctx ok').turn('More');
    await saysOnly();
    session.turn('More');
    assert.deepEqual(await buttonsOf('canary tripped'), ['Hand Off Now', 'Reinstall Canary', 'Turn These Off']);
    await saysOnly(/"Add a cart" may be losing.*That canary tripped in turn 3/);
    session.turn('Context canary', 'Julius · t1 (gen 2) · ctx ok').turn('More', 'Julius · t1 · ctx thin');
    await saysOnly(/That canary tripped in turn 5: the counter repeated/);
  });

  it('come once while a session stays thin, and again after it was mended', async () => {
    const session = claudeSession(box).tokens(86_000).turn('Add a cart');
    await saysOnly(/running thin.*86% full/);
    for (const tokens of [66_000, 88_000, 20_000]) {
      session.tokens(tokens).turn('Go on');
      await saysOnly();
    }
    session.tokens(95_000).turn('Go on');
    await saysOnly(/running thin.*95% full/);
  });

  it('are one for a compaction that both drops a rule and makes the session thin', async () => {
    const session = claudeSession(box).turn('Add a cart. Never touch the migrations.');
    session.compact('Adding a cart. Never touch the migrations.').turn('Go on');
    await saysOnly();
    session.compact('Adding a cart.');
    await saysOnly(/dropped 1 rule.*Never touch the migrations.*running thin/);
    session.turn('Go on');
    await saysOnly();
  });

  it('never come for history, but do when a session that was thin already goes on', async () => {
    // Its last turn was just before this window opened.
    let age = process.uptime() * 1000 + 5000;
    const session = claudeSession(box, { clock: () => Date.now() - age })
      .tokens(90_000)
      .turn('Thin long ago');
    await ui.statusShows('ctx thin · 90%');
    await saysOnly();
    age = 0;
    session.turn('Go on');
    await saysOnly(/"Thin long ago" is running thin/);
  });

  it('can be turned off from themselves, each kind alone', async () => {
    claudeSession(box).tokens(90_000).turn('Add a cart');
    await ui.clickNotification('running thin', 'Turn These Off');
    const saved = () => JSON.parse(box.read('../home/.context-surf/settings.json'));
    await eventually(() => assert.equal(saved()['contextSurf.notifications.thin'], false));
    claudeSession(box).tokens(90_000).turn('Fix the login', 'Julius · t1 · ctx ok').turn('More').turn('More');
    await saysOnly(/That canary tripped/);
  });
});
