import assert from 'node:assert/strict';
import { appendFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import zlib from 'node:zlib';
import { workspaceSessions } from '../../../src/health/sessions';
import { readEvents, readSession } from '../../../src/record/read-session';
import { sandbox } from '../../support/sandbox';

const timestamp = '2026-01-02T03:04:05.000Z';
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const promptsOf = ({ session }) => session.prompts.map((words) => words.text);

describe('transcripts that are more than a growing file', () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  describe('forks and reverts', () => {
    const [A, B, C] = ['a', 'b', 'c'].map((digit) => 'xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx'.replaceAll('x', digit));

    /** A Codex rollout whose first record has the ordinal `from`, at which it leaves `base`. */
    function rollout(id, prompts, { base = undefined, from = 0, name = id, day = '02' } = {}) {
      const history_base = base && { thread_id: base, end_ordinal_exclusive: from };
      const said = (text) => ({ type: 'UserMessage', id: text, content: [{ type: 'text', text }] });
      const records = [
        { type: 'session_meta', payload: { id, cwd: box.root, history_mode: 'paginated', history_base } },
        ...prompts.map((text) => ({ type: 'event_msg', payload: { type: 'item_completed', item: said(text) } })),
      ];
      const file = join(box.home, `.codex/sessions/2026/01/${day}/rollout-2026-01-${day}T03-04-05-${name}.jsonl`);
      return box.write(file, lines(records.map((record, index) => ({ timestamp, ordinal: from + index, ...record }))));
    }

    it('gives a fork of a fork the history up to each cut, under its own id', async () => {
      rollout(A, ['one', 'two', 'not inherited']);
      rollout(B, ['three', 'nor this'], { base: A, from: 3, day: '03' });
      const file = rollout(C, ['four'], { base: B, from: 5, day: '04' });
      const expected = ['one', 'two', 'three', 'four'];
      let tracked = readSession(file, { budgetMs: 0 });
      for (let calls = 0; tracked.partial && calls < 20; calls++) tracked = readSession(file, { budgetMs: 0 });
      assert.deepEqual([tracked.id, promptsOf(tracked), tracked.notices], [C, expected, []]);
      const heard = [];
      await readEvents(file, (event) => event.kind === 'prompt' && heard.push(event.text));
      assert.deepEqual(heard, expected);
    });

    it('takes a thread for closed while it is archived', async () => {
      const file = rollout(A, ['one']);
      const archived = box.write(join(box.home, `.codex/archived_sessions/rollout-${A}.jsonl`), '');
      renameSync(file, archived);
      assert.equal(readSession(archived).session.activity, 'closed');
      renameSync(archived, file);
      assert.equal(readSession(file).session.activity, 'working');
    });

    it('finds a parent beside the file, outside any home', async () => {
      const files = [rollout(A, ['one']), rollout(B, ['two'], { base: A, from: 2 })];
      files.forEach((file, index) => renameSync(file, join(box.root, `rollout-${[A, B][index]}.jsonl`)));
      assert.deepEqual(promptsOf(readSession(join(box.root, `rollout-${B}.jsonl`))), ['one', 'two']);
    });

    it('says when the parent has gone, and ends a circle of parents', async () => {
      rmSync(rollout(A, ['one']));
      const orphan = readSession(rollout(B, ['two'], { base: A, from: 2 }));
      assert.deepEqual(promptsOf(orphan), ['two']);
      assert.match(orphan.notices.join(), /its history is left out/);
      assert.deepEqual(promptsOf(readSession(rollout(A, ['three'], { base: B, from: 4 }))), ['two', 'three']);
    });

    it('shows a reverted thread once, from its newer file', async () => {
      utimesSync(rollout(A, ['one', 'taken back']), 1000, 1000);
      utimesSync(rollout(A, ['two', 'taken back too'], { base: A, from: 2, name: `${A}_${B}` }), 2000, 2000);
      rollout(A, ['three'], { base: B, from: 4, name: `${A}_${C}` });
      const { views } = await workspaceSessions([box.root]);
      assert.deepEqual(
        views.map((view) => [view.id, promptsOf(view)]),
        [[A, ['one', 'two', 'three']]],
      );
    });
  });

  describe('formats that rewrite their past', () => {
    const header = { sessionId: 'g1', projectHash: 'abc', startTime: timestamp };
    const message = (text) => ({ id: text, timestamp, type: 'user', content: text });

    it('replays a change log after each append', async () => {
      for (const options of [{}, { memory: new Map() }]) {
        const file = box.write('log.jsonl', lines([header, message('one'), message('two')]));
        assert.deepEqual(promptsOf(readSession(file, options)), ['one', 'two']);
        appendFileSync(file, lines([{ $rewindTo: 'two' }, message('three')]));
        assert.deepEqual(promptsOf(readSession(file, options)), ['one', 'three']);
        assert.deepEqual(promptsOf(readSession(file, options)), ['one', 'three']);
      }
    });

    it('reads a whole document again, on one line or many, and takes its folder from its neighbours', async () => {
      box.write(join(box.home, '.gemini/tmp/shop/.project_root'), box.root);
      const file = box.write(join(box.home, '.gemini/tmp/shop/chats/session-1.json'), '');
      const memory = new Map();
      const messages = [];
      for (const indent of [0, 0, 2, 2, 0]) {
        messages.push(message(`turn ${messages.length}`));
        writeFileSync(file, JSON.stringify({ ...header, messages }, null, indent));
        const { session } = readSession(file, { memory });
        assert.deepEqual([session.turns, session.cwd], [messages.length, box.root]);
      }
    });

    it('reads zstd where Node can, and otherwise says what it needs', async () => {
      const content = Buffer.from(lines([header, message('one')]));
      // A frame of one block that is stored as it is.
      const block = content.length * 8 + 1;
      const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, content.length, block & 0xff, block >> 8, 0]);
      const file = box.write('log.jsonl.zst', Buffer.concat([frame, content]));
      if ('zstdDecompressSync' in zlib) assert.deepEqual(promptsOf(readSession(file)), ['one']);
      else assert.throws(() => readSession(file), /compressed with zstd, which needs Node 22\.15/);
    });
  });
});
