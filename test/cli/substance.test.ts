import assert from 'node:assert/strict';
import { PACKET_HEADINGS } from '../../src/handoff/model';
import { validateHandoff } from '../../src/handoff/validate';
import { assertPlain } from '../support/jargon';
import { sandbox } from '../support/sandbox';

const codesOf = (text) => validateHandoff(text).errors.map(({ code }) => code);

describe('a file with nothing to go on', () => {
  it('is not valid, whatever stands around the nothing', () => {
    for (const text of [
      'asdf',
      'asdf qwer zxcv xxx',
      'test test test test',
      'hello world',
      '12345 678 90 !!! ???',
      '# Handoff for the next session\n\n## Goal\n\n## Next steps\n- \n',
      '# Handoff\n## Goal\nasdf\n## Next\nTODO\n',
      '## Goal\n[TODO: say what the task is]\n',
      'Goal: tbd\nNext step: n/a\nCurrent status: unknown\n',
      '<!-- Write what the next\nsession should know here -->\n',
      '---\ntitle: My own notes here\nauthor: Kim\n---\n',
      PACKET_HEADINGS.map(({ title }) => `## ${title}\nasdf`).join('\n'),
    ])
      assert.ok(codesOf(text).includes('no-content'), text);
  });

  it('is not a short note in any language', () => {
    for (const text of [
      'Fix the login',
      '## Goal\nAdd coupons',
      'Next: run tests',
      '# Move the login to OAuth',
      '---\nnext_step: deploy staging\n---\n',
      '<next_action>\nDeploy staging\n</next_action>',
      '修复登录页面的错误',
      'Исправить страницу входа',
      '<!-- a template -->\nFinish the CSV export',
    ])
      assert.deepEqual(codesOf(text), [], text);
  });

  it('is listed with its fault, and is not sent', () => {
    const box = sandbox();
    const file = box.write('.context-surfing/HANDOFF.md', 'asdf\n');
    const { status, stdout } = box.surf(['handoff', 'validate', file]);
    assert.deepEqual(
      [status, /nothing here that a fresh session could go on.*\nNot valid: 1 error, 0/.test(stdout)],
      [1, true],
    );
    assert.match(box.surf(['handoff', 'list']).stdout, /not valid: line 1: There is nothing here/);
    const copied = box.surf(['handoff', 'resume', file, '--copy']);
    assert.deepEqual([copied.status, copied.stdout], [1, '']);
  });
});

describe("a fault's message", () => {
  it("uses no term but a section's title, which it explains", () => {
    const packet = `Source thread: a\n## Goal\n${'Add the cart. '.repeat(1000)}`;
    const messages = [packet, 'Fix the login'].flatMap((text) => {
      const { errors, warnings } = validateHandoff(text);
      return [...errors, ...warnings].map(({ message }) => message);
    });
    assert.match(messages.join('\n'), /"Destination sentinel" is missing. It holds the commands[^]*limit[^]*free-form/);
    for (const message of messages) assertPlain(message.replace(/"[^"]*"(?= is missing\. It )/, ''));
  });
});
