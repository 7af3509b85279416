import assert from 'node:assert/strict';
import { withinLimit } from '../../../src/handoff/draft/user-words';
import { parseHandoff, readOutline } from '../../../src/handoff/parse';
import { renderFile, renderPacket } from '../../../src/handoff/render';
import { validateHandoff } from '../../../src/handoff/validate';
import { draft, partOf, prompt, remark, reply, run, turn } from './drafting';

const numbered = (count, write) => Array.from({ length: count }, (_, index) => write(index));

describe('the handoff of a long session', () => {
  const sentence = (index) => `Part ${index} of the cart now rounds its total, because the old sum drifted by a cent.`;
  const answers = numbered(100, (at) => numbered(10, (line) => sentence(at * 10 + line)).join('\n'));
  const long = () =>
    draft(answers.map((answer) => [prompt('Go on'), remark('Let me look.'), run('ls'), reply(answer)]));

  it('has every sentence of the agent once in the file, and stays valid', () => {
    const text = renderFile(long());
    const counts = new Set(numbered(1000, (index) => text.split(sentence(index)).length - 1));
    assert.deepEqual([[...counts], text.split('Let me look.').length - 1], [[1], 100]);
    assert.deepEqual(validateHandoff(text).errors, []);
    assert.ok(text.indexOf("## Rest of the Agent's Replies") < 50_000);
  });

  it("sends a line that the user adds at the file's end, and none of the look-up section", () => {
    const edited = parseHandoff(readOutline(`${renderFile(long())}\n- Ask Kim about the tax\n`));
    const packet = renderPacket(edited, { file: 'a.md' });
    assert.match(packet, /look-up only[^]*UNVERIFIED — Ask Kim about the tax/);
    assert.doesNotMatch(packet, /Let me look/);
  });

  it('says so when the replies pass the limit, and only then', () => {
    const info = (count) => partOf('info', ...numbered(count, () => turn('Go on', 'word '.repeat(4000))));
    assert.match(info(30), /Some replies from the middle of the session are only in its transcript/);
    assert.doesNotMatch(info(20), /Some replies/);
  });

  it('carries a brief that was pasted twice only once, and keeps the start of the last reply', () => {
    const brief = `Take over.\n\nState:\n${numbered(200, (at) => `- Worker ${at} has a branch of its own that waits for review`).join('\n')}`;
    const last = `${'The totals are merged. '.repeat(10)}\n\nAdded scope:\n- The trend command reads the new manifest.`;
    const packet = renderPacket(draft([turn(brief), turn(brief), turn('And the trend?', last)]));
    assert.equal(packet.split('Worker 1 has').length - 1, 1);
    assert.match(packet, /The trend command reads the new manifest/);
  });

  it("shortens only the longest of the user's messages, and only beyond the limit", () => {
    const words = ['short', `start${'😀'.repeat(50)}end`].map((text) => ({ text }));
    assert.deepEqual(withinLimit(words, 113), words);
    assert.deepEqual(
      withinLimit(words, 17).map(({ text }) => text),
      ['short', 'start\n[…] (98 characters are only in the transcript)\n😀end'],
    );
  });
});

describe('a claim that was taken back', () => {
  it('carries the correction in its own label, also from a later turn', () => {
    const text = partOf(
      'open',
      turn('Shorten the rows', 'I added a cap of 80 characters to the row width, because long rows wrap.'),
      turn('Thanks, and the header?', 'The header is bold now.'),
      turn('80 is too few', "You're right. I removed the cap of 80 characters from the row width."),
    );
    assert.match(text, /turn 1 \(partly revised in turn 3: “You're right. I removed the cap of 80 characters/);
    assert.match(text, /Agent, turn 2:/);
  });

  it('is not assumed when the agent gives way on something else late in a turn', () => {
    const steps = numbered(3, () => [remark('Let me look.'), run('ls')]);
    const late = [prompt('Go on'), steps, remark("You're right, tabs are better."), run('ls'), reply('Done.')];
    assert.doesNotMatch(partOf('open', turn('Why is it slow?', 'The cache is stale.'), late), /revised/);
  });
});

describe('a failed check', () => {
  it('names a later pass of the same tool, and of no other', () => {
    const after = (command) => partOf('open', prompt('Lint'), run('npm run lint -- a.ts', 'error', 1), run(command));
    assert.match(after('npm run lint'), /a later run with other arguments passed/);
    assert.doesNotMatch(after('npm run build'), /a later run/);
  });
});
