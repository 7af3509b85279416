import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENTS } from '../../../src/agents/list';
import { openSession, sessionExists } from '../../../src/agents/sessions';
import { readAnchor } from '../../../src/anchor/read-anchor';
import { DAY } from '../../../src/base/time';
import { draftHandoff, FORMATS, renderAs, writeHandoff } from '../../../src/handoff/write';
import { viewOfFile, workspaceSessions } from '../../../src/health/sessions';
import { watchWorkspace } from '../../../src/health/watch-sessions';
import { eventually } from '../../support/eventually';
import { sandbox } from '../../support/sandbox';

const rowsIn = (store) => (existsSync(store) ? JSON.parse(readFileSync(store, 'utf8')) : {});
const partsOf = (place) => place.split('#');

function rowAt(place) {
  const [store, id] = partsOf(place);
  const row = rowsIn(store)[id];
  if (!row) throw Object.assign(new Error('it is gone'), { code: 'ENOENT' });
  return row;
}

/** Only the required parts. Its sessions are the rows of one store, which are changed in place. */
const TOY = {
  id: 'toy',
  name: 'Toy',
  homes: ({ home }) => [join(home, '.toy')],
  windows: { limitOf: () => 100_000, known: [100_000], meter: (limit) => ({ scale: limit }) },
  instructions: {
    mainFile: 'TOY.md',
    inEachFolder: [['TOY.md']],
    readsAboveRepository: false,
    readsSubfolders: false,
    userFiles: [],
    imports: false,
  },
  loader: {
    list(home) {
      const store = join(home, 'toy.db');
      return { places: Object.keys(rowsIn(store)).map((id) => `${store}#${id}`), watchPaths: [store], problems: [] };
    },
    homeOf: (place) => (place.includes('toy.db#') ? dirname(place) : undefined),
    recognise(path) {
      const [store, id] = partsOf(path);
      return store.endsWith('toy.db') ? `${store}#${id ?? Object.keys(rowsIn(store)).at(-1)}` : undefined;
    },
    stamp: (place) => ({ size: rowAt(place).events.length, modifiedAt: rowAt(place).at, revision: rowAt(place).undos }),
    watchPaths: (place) => [partsOf(place)[0]],
    idOf: (place) => partsOf(place)[1],
    describe: (place) => ({ id: partsOf(place)[1], folders: [rowAt(place).cwd] }),
    open(place, saved) {
      const cursor = { ...(saved ?? { read: 0, undos: rowAt(place).undos }) };
      function read({ emit, shouldStop }) {
        const { cwd, events, undos } = rowAt(place);
        if (undos !== cursor.undos) return undefined;
        if (cursor.read === 0) emit({ kind: 'meta', cwd });
        while (cursor.read < events.length && !shouldStop?.()) emit(events[cursor.read++]);
        return { isComplete: cursor.read === events.length };
      }
      return { read, cursor: () => ({ ...cursor }) };
    },
  },
};

describe('an agent with one store of many sessions', () => {
  let box, store, rows;
  before(() => AGENTS.unshift(TOY));
  after(() => AGENTS.splice(AGENTS.indexOf(TOY), 1));
  beforeEach(() => {
    box = sandbox().enter().initRepository();
    store = join(box.home, '.toy', 'toy.db');
    rows = {};
    say('one', 'Fix the cart.');
    say('other', 'Elsewhere.', box.base);
    say('two', 'Split the totals.');
  });

  const save = () => box.write(store, JSON.stringify(rows));
  function say(id, text, cwd = box.root) {
    const row = (rows[id] ??= { cwd, events: [], undos: 0 });
    row.at = Date.now();
    const turn = [
      { kind: 'prompt', text },
      { kind: 'usage', tokens: 25_000 },
      { kind: 'reply', text: 'Done.' },
      { kind: 'turn-end', outcome: 'done' },
    ];
    row.events.push(...turn.map((event) => ({ ...event, at: row.at })));
    save();
  }
  const turnsOf = (views) => Object.fromEntries(views.map(({ key, session }) => [key, session.turns]));

  it("lists the workspace's sessions, and reads one that is named by its place or by the store", async () => {
    const { views, problems } = await workspaceSessions([box.root]);
    assert.deepEqual([turnsOf(views), problems], [{ 'toy:one': 1, 'toy:two': 1 }, []]);
    assert.equal((await viewOfFile(`${store}#one`)).key, 'toy:one');
    const { key, health } = await viewOfFile(store);
    assert.deepEqual([key, health.state], ['toy:two', 'ok']);
  });

  it('reads on from a saved cursor, and starts over after a change in place', () => {
    function readOn(cursor) {
      const heard = [];
      const reader = openSession(`${store}#one`, cursor && JSON.parse(JSON.stringify(cursor)));
      reader.read({
        emit: ({ kind, text }) => kind === 'prompt' && heard.push(text),
        startOver: () => heard.push('|'),
      });
      return { heard, cursor: reader.cursor() };
    }
    const first = readOn();
    say('two', 'In another session.');
    assert.deepEqual(readOn(first.cursor).heard, []);
    say('one', 'Test it.');
    const second = readOn(first.cursor);
    rows.one.events.splice(4);
    rows.one.undos++;
    say('one', 'Ship it.');
    assert.deepEqual(
      [first.heard, second.heard, readOn(second.cursor).heard],
      [['|', 'Fix the cart.'], ['Test it.'], ['|', 'Fix the cart.', 'Ship it.']],
    );
  });

  it('is watched: sessions grow, appear and go', async () => {
    let shown;
    const watch = watchWorkspace([box.root], ({ views }) => (shown = turnsOf(views)), { pollMs: 20, searchMs: DAY });
    try {
      await watch.refresh();
      say('one', 'More.');
      await eventually(() => assert.deepEqual(shown, { 'toy:one': 2, 'toy:two': 1 }));
      delete rows.two;
      say('three', 'New.');
      await eventually(() => assert.deepEqual(shown, { 'toy:one': 2, 'toy:three': 1 }));
      assert.deepEqual([sessionExists(`${store}#one`), sessionExists(`${store}#two`)], [true, false]);
    } finally {
      await watch.close();
    }
  });

  it('is anchored and handed off', async () => {
    box.write('TOY.md', '# Rules\n\n- Never push.\n');
    const view = await viewOfFile(`${store}#one`);
    assert.match(JSON.stringify(await readAnchor(view)), /TOY\.md/);
    const { path: file } = await writeHandoff({ view, root: box.root });
    const { handoff } = await draftHandoff({ view, root: box.root });
    assert.match(readFileSync(file, 'utf8'), /Fix the cart\./);
    for (const format of FORMATS) assert.match(renderAs(format, handoff, file), /Fix the cart\./);
  });
});
