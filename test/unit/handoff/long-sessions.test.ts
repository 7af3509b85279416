import assert from 'node:assert/strict';
import { renderFile, renderPacket } from '../../../src/handoff/render';
import { validateHandoff } from '../../../src/handoff/validate';
import { draft, edit, partOf, prompt, remark, reply, run, turn } from './drafting';

const numbered = (count, write) => Array.from({ length: count }, (_, index) => write(index));
const detail = (name) => numbered(12, (line) => `Part ${line} of ${name} reads its value from row${line}${name}.`);
const filler = (count) =>
  numbered(count, (at) => [
    [prompt(`Add the column c${at}`), remark('Let me look.'), edit(`c${at}.ts`)],
    reply([`The export now shows c${at} as a total.`, ...detail(`c${at}`)].join('\n')),
  ]);

describe('the handoff of a long session', () => {
  it('has the last turns whole, older ones as a request and its outcome, and no narration', () => {
    const handoff = draft(filler(100));
    const packet = renderPacket(handoff);
    for (const line of [...detail('c98'), ...detail('c99')]) assert.ok(packet.includes(line), line);
    assert.match(packet, /> Add the column c80\n.*Agent, turn 81:\n> The export now shows c80/);
    assert.doesNotMatch(packet, /Part 11 of c80|Let me look/);
    assert.ok(renderFile(handoff).length < 15_000);
    assert.deepEqual(validateHandoff(renderFile(handoff)).errors, []);
  });

  it('keeps a decision and a dead end from its first turns', () => {
    const early = [
      turn('Store the cart', 'It is stored.\nI chose cookies because there is no login.\nThe icon is blue.'),
      turn('Speed it up', 'I tried an index, but it did not help.'),
    ];
    const packet = renderPacket(draft([early, filler(200)]));
    assert.match(packet, /because there is no login[^]*## Failures and discarded approaches\n.*\n> I tried an index/);
  });

  it('prefers what bears on the purpose that the user gives', () => {
    const lines = [...detail('menu'), 'Webhooks are signed with the key in `hooks.env`.', ...detail('page')];
    const events = [turn('Describe the shop', lines.join('\n')), filler(40)];
    assert.doesNotMatch(renderPacket(draft(events)), /hooks\.env/);
    for (const additions of [{ nextAction: 'Rotate the webhook key' }, { note: 'Next up are the webhooks' }])
      assert.match(renderPacket(draft(events, {}, additions)), /hooks\.env/);
  });

  it('carries a brief that was pasted twice only once', () => {
    const brief = `Take over.\n\nState:\n${numbered(200, (at) => `- Worker w${at} has a branch that waits for review`).join('\n')}`;
    const packet = renderPacket(draft([turn(brief), turn(brief), turn('And the trend?', 'It reads the manifest.')]));
    assert.equal(packet.split('\n> - Worker w1 has').length - 1, 1);
    assert.match(packet, /\n> It reads the manifest/);
  });

  it('is short and clear for a pasted log of 5 MB, and for no dialogue', () => {
    const log = '2026-01-02 10:00:00 INFO request served in 12 ms\n'.repeat(110_000);
    const file = renderFile(draft([prompt(`Find why the shop is slow:\n${log}`)]));
    assert.match(file, /- Task: “Find why the shop is slow:”/);
    assert.ok(file.length < 6000, `${file.length}`);
    assert.match(renderPacket(draft([])), /- Task: “No request was recorded”\n[^]*- Next: No request is recorded/);
  });
});

describe('a claim that later work revised', () => {
  it('is left out when the agent owns the mistake', () => {
    const packet = renderPacket(
      draft([
        turn('Why is it slow?', 'The cache is stale.'),
        turn('There is no cache', 'I was wrong. It is the query.'),
      ]),
    );
    assert.doesNotMatch(packet, /cache is stale/);
    assert.match(packet, /It is the query/);
  });

  it('is left out when a later turn undoes it, and its neighbours stay', () => {
    const packet = renderPacket(
      draft([
        turn('Shorten the rows', 'Rows have a cap of 80 characters.\nThe footer shows the total.'),
        turn('Make the header bold', 'The header is bold now.'),
        turn('80 is too few', 'I removed the cap of 80 characters from the rows.'),
      ]),
    );
    assert.doesNotMatch(packet, /Rows have a cap/);
    assert.match(packet, /The footer shows the total/);
  });
});

describe('a plan', () => {
  const text = '# Cart\n## Context\nGuests have no login.\n## Steps\n1. Write the cookie\n2. Read the cookie';
  const approved = [prompt('Plan a cart'), { kind: 'plan', text }, reply('Shall I go ahead?'), prompt('yes')];

  it('travels while it is being carried out', () => {
    for (const later of [[], edit('cart.ts'), [edit('cart.ts'), reply('Step 1 is in. Step 2 is still to do.')]])
      assert.match(renderPacket(draft([approved, later])), /1\. Write the cookie\n2\. Read the cookie/);
  });

  it('leaves only its aims once it is finished', () => {
    const packet = renderPacket(draft([approved, edit('cart.ts'), reply('The cart works.')]));
    assert.match(packet, /carried out, turn 1:\n```\n# Cart.*\n## Context\nGuests have no login\./);
    assert.doesNotMatch(packet, /the cookie/);
  });
});

describe('the state that tools show', () => {
  it('has the last commands with what they printed', () => {
    const commands = ['pwd', 'ls', 'git status', 'surf status'].map((command) => run(command, `${command} said this`));
    const text = partOf('inProgress', prompt('Look around'), commands, run('cat x', 'No such file', 1));
    assert.deepEqual(text.match(/(?<=Ran ).*\n.*/g), [
      '`ls` in turn 1, which printed:\n> ls said this',
      '`git status` in turn 1, which printed:\n> git status said this',
      '`cat x` (exit 1) in turn 1, which printed:\n> No such file',
    ]);
  });

  it('names a later pass of the same tool beside a failed check, and of no other', () => {
    const after = (command) => partOf('open', prompt('Lint'), run('npm run lint -- a.ts', 'error', 1), run(command));
    assert.match(after('npm run lint'), /a later run with other arguments passed/);
    assert.doesNotMatch(after('npm run build'), /a later run/);
  });
});
