import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { mock } from 'node:test';
import { appendEntry, sessionJournal } from '../../../src/base/journal';
import { DAY, HOUR } from '../../../src/base/time';
import { WINDOW_ENTRY } from '../../../src/health/session-view';
import { watchWorkspace } from '../../../src/health/watch-sessions';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { sandbox } from '../../support/sandbox';

describe('watchWorkspace', () => {
  let box, watch, reports;
  beforeEach(() => (box = sandbox().enter()));
  afterEach(() => {
    mock.restoreAll();
    return watch.close();
  });

  function begin(options) {
    reports = [];
    watch = watchWorkspace([box.root], ({ views }) => reports.push(views), { pollMs: 20, searchMs: DAY, ...options });
    return watch.refresh();
  }
  const shows = (pick, expected) => eventually(() => assert.deepEqual(reports.at(-1).map(pick), expected));
  const turns = (view) => view.session.turns;

  it('finds folders and sessions that appear later, follows them, and lets them go', async () => {
    await begin({});
    assert.deepEqual(reports, [[]]);
    const first = claudeSession(box).turn('One');
    await shows(turns, [1]);
    for (let count = 0; count < 30; count++) first.turn('More');
    await shows(turns, [31]);
    claudeSession(box, { clock: () => Date.now() + HOUR }).turn('Two');
    await shows(turns, [1, 31]);
    rmSync(first.file);
    await shows(turns, [1]);
  });

  it('keeps the sessions that it is asked to, however old they are or get', async () => {
    const [first, second] = [4, 3, 2, 1].map((hours) => {
      const session = claudeSession(box, { clock: () => Date.now() - hours * HOUR }).turn(`${hours} hours ago`);
      utimesSync(session.file, new Date(), new Date(Date.now() - hours * HOUR));
      return `claude-code:${session.id}`;
    });
    const titles = () => reports.at(-1).map(({ title }) => title);
    await begin({ limit: 1, kept: [first, 'claude-code:gone'] });
    assert.deepEqual(titles(), ['1 hours ago', '4 hours ago']);
    await watch.keep(second);
    await watch.keep(reports.at(-1)[0].key);
    claudeSession(box).turn('Now');
    await watch.refresh();
    assert.deepEqual(titles(), ['Now', '1 hours ago', '3 hours ago', '4 hours ago']);
  });

  it('hears of appends from the system, without its poll', async () => {
    const agent = claudeSession(box).turn('One');
    await begin({ pollMs: DAY });
    await eventually(() => assert.ok(agent.turn('More') && turns(reports.at(-1)[0]) > 1));
  });

  it('follows the settings and the journal', async () => {
    const agent = claudeSession(box).tokens(100_000).turn('One');
    await begin({});
    const state = (view) => view.health.state;
    await shows(state, ['ok']);
    box.write('.vscode/settings.json', '{"contextSurf.thresholds.checkpointRatio": 0.05}');
    await shows(state, ['aging']);
    appendEntry(sessionJournal(`claude-code:${agent.id}`), WINDOW_ENTRY, { limit: 110_000, model: null });
    await shows(state, ['thin']);
  });

  it('is silent while nothing changes, until liveness runs out', async () => {
    claudeSession(box).turn('One');
    await begin({ searchMs: 20 });
    await Promise.all([watch.refresh(), watch.refresh()]);
    assert.deepEqual([reports.length, reports[0][0].live], [1, true]);
    const now = Date.now;
    mock.method(Date, 'now', () => now() + HOUR);
    await shows((view) => view.live, [false]);
  });

  it('says nothing once it is closed', async () => {
    await begin({});
    claudeSession(box).turn('One');
    await Promise.all([watch.refresh(), watch.close()]);
    assert.deepEqual(reports, [[]]);
  });
});
