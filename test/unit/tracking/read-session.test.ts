import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { SurfError } from '../../../src/base/errors';
import { readEvents, readSession } from '../../../src/record/read-session';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe('readSession', () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  const story = () =>
    claudeSession(box)
      .turn('Fix the café’s cart 🛒.')
      .prompt('Now test it.')
      .edit('cart.js')
      .run('npm test', 'FAIL cart', 1)
      .compact()
      .todos({ 'Fix rounding': 'pending' })
      .tokens(31_000)
      .reply('One test fails.');
  const cacheFiles = () =>
    readdirSync(join(box.home, '.context-surf/cache'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  const prompts = async (file, options = {}) => readSession(file, options).session.prompts.map((w) => w.text);

  it('knows the agent and the session from the content', async () => {
    const { file, id } = story();
    const { key, session, problem } = readSession(box.write('copy.txt', readFileSync(file)));
    assert.deepEqual([key, session.turns, session.tokens, problem], [`claude-code:${id}`, 2, 31_000, undefined]);
  });

  it('gives the same session in any pieces, from the cache or from memory', async () => {
    const { file } = story();
    const bytes = readFileSync(file);
    const whole = readSession(file).session;
    let run = 0;
    const cuts = fc.array(fc.nat(bytes.length), { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(cuts, fc.boolean(), async (sizes, keeps) => {
        const growing = box.write(`${file}.${run++}.jsonl`, '');
        const options = { memory: keeps ? new Map() : undefined };
        for (const size of [...sizes.sort((a, b) => a - b), bytes.length]) {
          appendFileSync(growing, bytes.subarray(statSync(growing).size, size));
          readSession(growing, options);
        }
        assert.deepEqual(readSession(growing, options).session, whole);
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  it('carries on from its offset, without reading earlier lines again', async () => {
    const agent = claudeSession(box).turn('a'.repeat(2000)).turn('First').turn('b'.repeat(20_000));
    readSession(agent.file);
    writeFileSync(agent.file, readFileSync(agent.file, 'utf8').replace('First', 'Other'));
    agent.turn('Next');
    assert.deepEqual(
      (await prompts(agent.file)).filter((text) => text.length < 9),
      ['First', 'Next'],
    );
  });

  it('starts again when the file is replaced, shortened or rewritten in place', async () => {
    const text = (...words) => {
      const agent = claudeSession(box);
      words.forEach((word) => agent.turn(word));
      return readFileSync(agent.file, 'utf8');
    };
    for (const options of [{}, { memory: new Map() }]) {
      const file = box.write(options.memory ? 'held.jsonl' : 'cached.jsonl', text('one', 'two'));
      assert.deepEqual(await prompts(file, options), ['one', 'two']);
      renameSync(box.write('draft', text('six', 'ten', 'red')), file);
      assert.deepEqual(await prompts(file, options), ['six', 'ten', 'red']);
      writeFileSync(file, text('sky'));
      assert.deepEqual(await prompts(file, options), ['sky']);
      writeFileSync(file, readFileSync(file, 'utf8').replace('sky', 'sea'));
      utimesSync(file, 1000, 1000);
      assert.deepEqual(await prompts(file, options), ['sea']);
      writeFileSync(file, text('fog', 'ice'));
      assert.deepEqual(await prompts(file, options), ['fog', 'ice']);
    }
  });

  it('reads UTF-16 in both byte orders, also while it grows', async () => {
    const { file } = story();
    const little = Buffer.from(`\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
    for (const [index, bytes] of [little, Buffer.from(little).swap16()].entries()) {
      const copy = box.write(`wide-${index}.jsonl`, bytes.subarray(0, 3001));
      readSession(copy);
      appendFileSync(copy, bytes.subarray(3001));
      assert.deepEqual(readSession(copy).session, readSession(file).session);
    }
  });

  it('stops when its time is up, says so, and gets there in the end', async () => {
    const { file } = story();
    const whole = readSession(box.write('copy.jsonl', readFileSync(file)));
    let tracked = readSession(file, { budgetMs: 0 });
    assert.equal(tracked.partial, true);
    assert.match(tracked.problem, /not been read to its end/);
    for (let calls = 0; tracked.partial && calls < 50; calls++) tracked = readSession(file, { budgetMs: 0 });
    assert.deepEqual([tracked.problem, tracked.session], [undefined, whole.session]);
  });

  it('names why a file is no transcript', async () => {
    const causes = [
      [join(box.root, 'missing.jsonl'), /no such file/],
      [box.root, /it is a folder/],
      [box.write('empty.jsonl', '\n'), /it is empty/],
      [box.write('notes.md', '# Notes\nText\n'), /no JSON records/],
      [box.write('image.png', Buffer.from([0x89, 0x50, 0, 0, 1])), /binary data/],
      [box.write('package.json', '{\n  "name": "shop"\n}\n'), /not a transcript of Claude Code, Codex/],
      [box.write('cut.json', '{\n  "messages": ['), /damaged or half written/],
    ];
    for (const [file, cause] of causes) {
      const names = (error) => error instanceof SurfError && cause.test(error.message) && error.message.includes(file);
      assert.throws(() => readSession(file), names);
      await assert.rejects(readEvents(file, assert.fail), names);
    }
  });

  it("gives a problem for an unreadable file in an agent's folder", async () => {
    const { file, id } = story();
    writeFileSync(file, 'not JSON\n');
    const { key, problem } = readSession(file);
    assert.equal(key, `claude-code:${id}`);
    assert.match(problem, /no JSON records/);
  });

  it('notes a damaged line, and does not vouch for a damaged end', async () => {
    const agent = story();
    appendFileSync(agent.file, 'oops\n');
    assert.deepEqual(readSession(agent.file).notices, ['Passed over 1 damaged line of the transcript.']);
    assert.equal(readSession(agent.file).problem, undefined);
    appendFileSync(agent.file, 'oops\noops\n');
    assert.match(readSession(agent.file).problem, /last 3 lines are damaged/);
    agent.turn('Go on.');
    assert.equal(readSession(agent.file).problem, undefined);
  });

  it('does not vouch for a long transcript in which it understands nothing', async () => {
    const agent = claudeSession(box).record('utterance', { text: 'Hello' });
    assert.equal(readSession(agent.file).problem, undefined);
    for (let count = 0; count < 200; count++) agent.record('utterance', { text: 'Hello' });
    const [read, cached] = [readSession(agent.file), readSession(agent.file)];
    assert.match(read.problem, /does not understand/);
    assert.equal(cached.problem, read.problem);
  });

  it('reads on through any bytes', async () => {
    const bytes = readFileSync(story().file);
    let run = 0;
    await fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 300 }), fc.nat(bytes.length), async (noise, at) => {
        const content = Buffer.concat([bytes, bytes.subarray(0, at), noise, bytes.subarray(at)]);
        assert.ok(readSession(box.write(`noise-${run++}`, content)).session.turns >= 2);
        assert.throws(() => readSession(box.write(`noise-${run++}`, noise)), SurfError);
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  it('gives the right answer whatever happened to the cache', async () => {
    const { file } = story();
    const { session } = readSession(file);
    const [entry] = cacheFiles();
    const stored = readFileSync(entry, 'utf8');
    assert.ok(stored.includes('31000'));
    for (const damaged of ['', '\0\0\0', stored.slice(0, -9), stored.replace('31000', '32000')]) {
      writeFileSync(entry, damaged);
      assert.deepEqual(readSession(file).session, session);
    }
  });

  it('answers when the cache cannot be written', async () => {
    box.write(join(box.home, '.context-surf'), 'a file in the way');
    assert.equal(readSession(story().file).session.turns, 2);
  });

  it('keeps secrets out of the cache, and the cache private', async () => {
    const secret = ['ghp', 'Zq8rT2vLx9Kd4Wm7Yb1Nc6Hs3Jf5Gp0AeUio'].join('_');
    const agent = claudeSession(box);
    const steps = [
      () => agent.prompt(`Never print ${secret}.`),
      () => agent.record('queue-operation', { operation: 'enqueue', content: `Also ${secret}` }),
      () => agent.record('custom-title', { customTitle: secret }),
      () => agent.startTool('Bash', { command: `deploy ${secret}` }),
      () => agent.run(`echo ${secret}`, `Error: ${secret}`, 1).edit(`${secret}.md`),
      () => agent.todos({ [secret]: 'pending' }).remark(secret),
      () => agent.compact(secret).reply(secret),
    ];
    for (const step of steps) {
      step();
      readSession(agent.file);
      const [entry, ...others] = cacheFiles();
      assert.deepEqual([readFileSync(entry, 'utf8').includes(secret.slice(4, 20)), others], [false, []]);
      if (process.platform !== 'win32') assert.equal(statSync(entry).mode & 0o077, 0);
    }
  });
});
