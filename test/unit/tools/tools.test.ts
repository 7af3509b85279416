import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseArguments, runTool, TOOLS } from '../../../src/actions/tools';
import { UsageError } from '../../../src/base/errors';
import { handoffTemplate } from '../../../src/handoff/write';
import { workspaceSessions } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { PROJECT, sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

const KEY = ['ghp', '_', 'x7Kq'.repeat(9)].join('');

describe('the tools', () => {
  let box, session;
  beforeEach(() => {
    box = sandbox().initRepository().enter();
    box.write('PLAN.md', '# Plan\n\n- [x] Parse discount codes\n- [ ] Reject expired coupons\n');
    session = claudeSession(box).prompt('Add discount codes. Never touch the migrations.').read('PLAN.md');
    session.edit('cart.ts').run('npm test', '3 passing').reply('Codes are parsed.').prompt('Go on.');
    session.startTool('mcp__context-surf__surf_status', {});
  });

  const run = (name, input) =>
    runTool(name, input, {
      roots: [box.root],
      isTrusted: true,
      caller: { sessionId: session.id },
      sessions: async (idPrefix) => (await workspaceSessions([box.root], { idPrefix })).views,
    });
  async function outcome(isError, name, input) {
    const answer = await run(name, input);
    assert.equal(answer.isError, isError, answer.text);
    return answer.text;
  }
  const answer = (name, input) => outcome(false, name, input);
  const refusal = (name, input) => outcome(true, name, input);
  const pathIn = (text) => text.slice(text.indexOf(box.root)).match(/^.*?\.md/)[0];

  it('read briefly, name the session, and leave the workspace alone', async () => {
    const status = await answer('surf_status');
    assert.match(status, new RegExp(`^t2 · ctx ok · 10%\nClaude Code ${session.id}`));
    assert.ok(status.length < 400, status);
    assert.match(await answer('surf_anchor_check', { action: 'reject expired coupons' }), /PLAN\.md:4: - \[ \] Reject/);
    assert.match(await answer('surf_anchor_check', { action: 'redesign the logo' }), /Nothing in the anchor/);
    assert.match(await answer('surf_anchor_check', { quotation: 'Always touch the migrations' }), /does not hold/);
    assert.match(
      await answer('surf_finish', { session: null }),
      new RegExp(`${session.id}\nOpen plan items:\n- Reject`),
    );
    assert.ok(!existsSync(join(box.root, '.context-surfing')));
  });

  it('carry notes into a checkpoint and a handoff, without secrets, and the asking call defers nothing', async () => {
    await answer('surf_add_note', { kind: 'dead-end', text: `The coupon API refuses ${KEY} with 403.` });
    const checkpoint = await answer('surf_checkpoint', { nextAction: 'Compare the dates.' });
    assert.match(box.read(pathIn(checkpoint)), /Compare the dates\./);
    const written = await answer('surf_write_handoff', { nextAction: 'Compare the dates.', note: `Use ${KEY}` });
    assert.doesNotMatch(written, /not at rest/);
    const handoff = box.read(pathIn(written));
    assert.match(handoff, /The coupon API refuses/);
    assert.ok(!handoff.includes(KEY));
    assert.match(await answer('surf_validate_handoff'), /^Valid: 0 errors.*\n.*handoff-.*\.md/);
  });

  it('verify the identity, and never run the sentinel', async () => {
    const file = pathIn(await answer('surf_write_handoff'));
    box.write(file, box.read(file).replaceAll('npm test', 'touch ran'));
    assert.match(await answer('surf_verify_handoff', { file }), /^HANDOFF VERIFIED[^]*run it yourself[^]*touch ran/);
    assert.ok(!existsSync(join(box.root, 'ran')));
    box.git('checkout', '-b', 'other');
    assert.match(await answer('surf_verify_handoff'), /^HANDOFF REGRESSION[^]*other/);
  });

  it('validate a packet given as text, and read no file outside the workspace', async () => {
    assert.match(
      await answer('surf_validate_handoff', { text: handoffTemplate('packet') }),
      /Not valid[^]*line \d+: error/,
    );
    const outside = box.write('../outside.md', '# Private');
    symlink(outside, join(box.root, 'link.md'));
    for (const file of [outside, '../outside.md', 'link.md', 'absent.md'])
      assert.match(await refusal('surf_validate_handoff', { file }), /no such file\. No handoff is pending/);
    await answer('surf_write_handoff');
    box.write('.context-surfing/HANDOFF.md', '# Move the login');
    assert.match(await refusal('surf_verify_handoff'), /Give the handoff's file\. Pending:\n- .*\n- /);
  });

  it('lead a recovery from a weak signal to the exit', async () => {
    assert.match(await answer('surf_report_signal', { kind: 'hedging', evidence: 'I doubted the format.' }), /weak/);
    assert.match(await answer('surf_status'), /ctx aging[^]*Active rules: .*migrations/);
    assert.match(await answer('surf_recover'), /Step 1 of 4[^]*Add discount codes/);
    assert.match(await answer('surf_recover', { outcome: 'failed' }), /Step 2 of 4[^]*fresh subagent/);
    assert.match(await refusal('surf_recover', { review: 'I would rather not say.' }), /stays open/);
    assert.match(
      await answer('surf_recover', { review: 'Strong drift detected' }),
      /Step 3 of 4[^]*Planned:[^]*Actual:/,
    );
    const exit = await answer('surf_recover', { outcome: 'failed' });
    assert.match(box.read(pathIn(exit)), /I doubted the format/);
  });

  it('close an episode that the re-anchor has mended', async () => {
    await answer('surf_report_signal', { kind: 'rework', evidence: 'I parsed the codes twice.' });
    await answer('surf_recover');
    assert.match(await answer('surf_recover', { outcome: 'resolved' }), /has ended/);
    assert.match(await answer('surf_status'), /ctx ok/);
  });

  it('say how to mend a bad call, and repeat no value', async () => {
    const cases = [
      ['surf_add_note', { kind: KEY }, /"kind" must be one of .*"dead-end".* "text" is missing/],
      ['surf_add_note', { kind: 'scope', text: 7 }, /"text" must be a string/],
      ['surf_add_note', { kind: 'scope', text: 'a '.repeat(2 ** 21) }, /longer than 2,000 characters/],
      ['surf_status', { [KEY]: 1 }, /There is no argument .* The arguments are: session \(optional\)/],
      ['surf_status', { session: KEY }, /No session here has the id/],
      ['surf_status', 'now', /must be an object/],
      ['surf_anchor_check', {}, /Give "action" or "quotation"/],
      ['surf_recover', { outcome: 'failed', review: 'Healthy' }, /not both/],
      ['constructor', {}, /no such tool.*surf_status/],
    ];
    for (const [name, input, expected] of cases) {
      const text = await refusal(name, input);
      assert.match(text, expected);
      assert.ok(!text.includes(KEY), text);
    }
  });
});

describe("the tools' definitions", () => {
  it('accept or refuse any JSON, briefly', () => {
    const keys = fc.oneof(fc.constantFrom('kind', 'text', 'session', 'file', '__proto__'), fc.string());
    const given = fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue()));
    const check = fc.property(fc.constantFrom(...TOOLS), given, ({ input }, values) => {
      try {
        return Object.keys(parseArguments(input, values)).every((name) => name in input);
      } catch (error) {
        return error instanceof UsageError && error.message.length < 800;
      }
    });
    fc.assert(check, { seed: 6, numRuns: 300 });
  });

  it('are the ones that the skill names, and the skill is short', () => {
    const skill = readFileSync(join(PROJECT, 'plugin/skills/context-surf/SKILL.md'), 'utf8');
    assert.deepEqual([...new Set(skill.match(/surf_[a-z_]+/g))].sort(), TOOLS.map(({ name }) => name).sort());
    assert.ok(skill.length < 5000);
  });
});
