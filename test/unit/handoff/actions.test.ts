import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { homePath } from '../../../src/base/home';
import { entriesOf, readJournal, sessionJournal } from '../../../src/base/journal';
import { DEFAULT_SETTINGS } from '../../../src/base/settings';
import { HOUR } from '../../../src/base/time';
import { dismissStranded, handoffFromCheckpoint, strandedWork } from '../../../src/handoff/after-crash';
import { refreshCheckpointIfDue, writeCheckpoint } from '../../../src/handoff/checkpoint';
import { createHandoffFile, HANDOFF_ENTRY } from '../../../src/handoff/folder';
import { describeHandoffs, loadHandoff, packetFor } from '../../../src/handoff/load';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { PROJECT, sandbox } from '../../support/sandbox';

function start(options) {
  const box = sandbox().enter();
  const session = claudeSession(box, options);
  const view = () => viewOfFile(session.file);
  return { box, session, view, write: async (more) => writeHandoff({ view: await view(), root: box.root, ...more }) };
}

describe('listing handoffs', () => {
  it('keeps a redacted summary, and notices an edit that leaves the size and the time as they were', async () => {
    const { box, session, write } = start();
    session.prompt('Add a cart').reply('Added.');
    const { path } = await write();
    const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    box.write('.context-surfing/handoff-other.md', `# Notes\nTask: use ${token}\n`);
    utimesSync(path, 1000, 1000);
    const listed = describeHandoffs(box.root);
    assert.deepEqual(
      listed.map(({ task, valid, writtenHere }) => [task.slice(0, 13), valid, writtenHere]),
      [
        ['use [REDACTED', false, false],
        ['Add a cart', true, true],
      ],
    );
    const cache = homePath(
      'cache',
      readdirSync(homePath('cache'), { recursive: true }).find((name) => /handoffs-/.test(name)),
    );
    const stored = statSync(cache).ino;
    assert.match(readFileSync(cache, 'utf8'), /use \[REDACTED/);
    assert.ok(!readFileSync(cache, 'utf8').includes(token));
    assert.deepEqual([describeHandoffs(box.root), statSync(cache).ino], [listed, stored]);

    box.write(path, box.read(path).replace('Task: “Add a cart', 'Task: “Add a card'));
    utimesSync(path, 1000, 1000);
    assert.equal(describeHandoffs(box.root)[1].task, 'Add a card');
  });
});

describe('writing and loading a handoff', () => {
  it('sends the file as the user edited it, and knows that we wrote it', async () => {
    const { box, session, view, write } = start();
    session.prompt('Add a cart').run('npm test', '3 passing').reply('**Ada · t1 · ctx ok**\nAdded.');
    const { id, path } = await write({ exitReason: 'lunch' });
    box.write(path, box.read(path).replace('Check: `npm test`', 'Check: `npm run e2e`'));
    const loaded = loadHandoff(path);
    assert.deepEqual(
      [loaded.id, loaded.goal, loaded.sentinel, loaded.writtenHere, loaded.canary.name, loaded.source.sessionId],
      [id, 'Add a cart', ['npm run e2e'], true, 'Ada', session.id],
    );
    const packet = packetFor(loaded, { agent: 'codex', backupPath: '/backups/a.md', goalStatus: 'active' });
    assert.match(
      packet,
      new RegExp(
        `^# Codex Context Handoff\n[^]*Handoff id: ${id}\nHandoff file.*\`.context-surfing/handoff-add-a-cart[^]*Goal status: active[^]*e2e[^]*Backup packet: \`/backups/a.md\``,
      ),
    );
    const [entry] = entriesOf(readJournal(sessionJournal((await view()).key)), HANDOFF_ENTRY);
    assert.deepEqual([entry.id, entry.path, entry.turn, entry.exitReason], [id, path, 1, 'lunch']);

    const copy = path.replace('handoff-add', 'handoff-copy');
    copyFileSync(path, copy);
    assert.equal(loadHandoff(copy).writtenHere, false);
    box.write(copy, `${box.read(copy)}- [TBD]\n`);
    assert.throws(() => packetFor(loadHandoff(copy)), /not valid:\n {2}line \d+: This placeholder/);
  });

  it('carries the anchor: the plan verbatim with its open work in order, rules and changed instructions', async () => {
    const { box, session, write } = start();
    const plan =
      '# Cart\n\n## Implementation Checklist\n- [x] Model\n- [ ] Routes\n- [ ] Page\n\n## Open Questions\n- [ ] Guests?';
    box.write('docs/plans/plan-001-cart.md', plan);
    box.write('CLAUDE.md', '- Never commit to main.\n');
    session
      .prompt('Follow the plan. Never touch the migrations.')
      .read('docs/plans/plan-001-cart.md')
      .edit('CLAUDE.md');
    session.reply('## Intent Frame #1\n**Outcome:** A cart');
    const { parts } = loadHandoff((await write()).path);
    assert.equal(parts.plan[0].text.trim(), plan);
    assert.match(parts.intent[0].text, /\*\*Outcome:\*\* A cart/);
    assert.deepEqual(
      parts.pending.map(({ text }) => text),
      ['Routes', 'Page'],
    );
    assert.match(parts.constraints[0].text, /Never touch the migrations/);
    assert.match(parts.modifiedContext[0].text, /CLAUDE\.md/);
    assert.match(parts.activeContext.at(-1).text, /Never commit to main/);
  });

  it("lets a planted secret reach no file and no file's name", async () => {
    const body = fc.stringMatching(/^[A-Za-z0-9]{24}$/).map((random) => `Zq7${random}x9K4mP2vL`);
    const form = fc.constantFrom(
      (it) => ['ghp', it].join('_'),
      (it) => `DB_PASSWORD=${it}`,
      (it) => `postgres://app:${it}@db/shop`,
      (it) => `${it}@gmail.com`,
    );
    await fc.assert(
      fc.asyncProperty(body, form, fc.constantFrom(0, 5, 29, 32, 100), async (value, shape, padding) => {
        const { box, session, view, write } = start();
        const text = `${'word '.repeat(padding)}${shape(value)} now`;
        session
          .prompt(text)
          .run(`npm test -- ${text}`, `1 failing ${text}`, 1)
          .todos({ [text]: 'pending' })
          .reply(`I tried ${text}?`)
          .turn('yes');
        const { path, redactions } = await write({ note: text, exitReason: text, nextAction: text });
        writeCheckpoint(await view(), { note: text });
        assert.ok(redactions >= 5);
        const files = [join(box.root, '.context-surfing'), join(box.home, '.context-surf')].flatMap((folder) =>
          readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
        );
        const all =
          files.map((file) => file + (statSync(file).isFile() ? readFileSync(file, 'utf8') : '')).join('') +
          packetFor(loadHandoff(path));
        assert.ok(!all.toLowerCase().includes(value.slice(0, 6).toLowerCase()));
      }),
      { seed: 7, numRuns: 12 },
    );
  });

  it('never overwrites a handoff of the same second, nor hides behind an old marker', () => {
    const box = sandbox();
    const create = (text) => createHandoffFile(box.root, { task: '../Café!', at: 0, text }).path;
    box.write('.context-surfing/handoff-cafe-2-19700101-000000.md.consumed', '');
    assert.deepEqual(
      [create('a'), create('b')].map((path) => [basename(path), box.read(path)]),
      [
        ['handoff-cafe-19700101-000000.md', 'a'],
        ['handoff-cafe-3-19700101-000000.md', 'b'],
      ],
    );
  });
});

describe('checkpoints', () => {
  it('are due once on turning aging, at each compaction and at the end of later turns', async () => {
    const { box, session, view } = start();
    const refreshes = async (settings = DEFAULT_SETTINGS) =>
      [refreshCheckpointIfDue(await view(), settings), refreshCheckpointIfDue(await view(), settings)].filter(Boolean)
        .length;
    session.turn('Add a cart');
    assert.equal(await refreshes(), 0);
    session.prompt('Add taxes').compact();
    assert.equal(await refreshes({ ...DEFAULT_SETTINGS, 'checkpoints.automatic': false }), 0);
    assert.equal(await refreshes(), 1);
    session.reply('Added.');
    assert.equal(await refreshes(), 1);
    session.prompt('Add coupons').remark('Looking.');
    assert.equal(await refreshes(), 0);
    session.reply('Coupons work.');
    assert.equal(await refreshes(), 1);
    const names = readdirSync(join(box.root, '.context-surfing/checkpoints'));
    assert.equal(names.length, 1);
    assert.match(box.read(`.context-surfing/checkpoints/${names[0]}`), /Add a cart[^]*Coupons work/);

    const full = start();
    full.session.prompt('Add a cart').run('ls');
    const aging = await full.view();
    assert.equal(
      refreshCheckpointIfDue({ ...aging, health: { ...aging.health, contextState: 'aging' } }, DEFAULT_SETTINGS).turn,
      1,
    );
  });

  it('offer a crashed session until it has a handoff or is dismissed, and never one that ended well', async () => {
    const { box, session, view, write } = start({ clock: () => Date.now() - HOUR });
    session.turn('Add a cart');
    assert.deepEqual(strandedWork(box.root, [await view()]), []);
    session.prompt('Add taxes').startTool('Bash', { command: 'npm test' });
    assert.deepEqual(
      strandedWork(box.root, [await view()]).map(({ reason }) => reason),
      ['it stopped in mid-turn'],
    );
    await write();
    assert.deepEqual(strandedWork(box.root, [await view()]), []);

    const other = await viewOfFile(claudeSession(box, { clock: () => Date.now() - HOUR }).prompt('Add coupons').file);
    dismissStranded(strandedWork(box.root, [other])[0].key);
    assert.deepEqual(strandedWork(box.root, [other]), []);
  });

  it('make a handoff when the transcript is gone', async () => {
    const { box, session, view } = start();
    box.write('cart.ts', 'cart');
    session.prompt('Add a cart').edit('cart.ts').run('npm test', '3 passing').reply('Added.');
    writeCheckpoint(await view());
    rmSync(session.file);
    const [work] = strandedWork(box.root, []);
    assert.deepEqual([work.title, work.transcript], ['Add a cart', null]);
    const loaded = loadHandoff((await handoffFromCheckpoint(work.checkpoint)).path);
    assert.deepEqual(
      [loaded.writtenHere, loaded.identity.changes.map(({ path }) => path), loaded.sentinel],
      [true, ['cart.ts'], ['npm test']],
    );
    assert.match(
      packetFor(loaded),
      /recovered from the checkpoint of turn 1[^]*UNVERIFIED — As of the checkpoint, check passed/,
    );
  });

  it('load none of the libraries that a hook cannot afford', () => {
    const entryPoints = ['src/handoff/checkpoint.ts', 'src/handoff/folder.ts'];
    const { metafile } = buildSync({
      absWorkingDir: PROJECT,
      entryPoints,
      bundle: true,
      platform: 'node',
      outdir: 'out',
      write: false,
      metafile: true,
    });
    assert.deepEqual(
      Object.keys(metafile.inputs).filter((input) => /markdown-it|gray-matter|secretlint/.test(input)),
      [],
    );
  });
});
