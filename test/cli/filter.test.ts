import assert from 'node:assert/strict';
import { sandbox } from '../support/sandbox';
import { passingTests } from '../unit/output/samples';

const OUTPUT = `Error: no tax\n${passingTests(200)}\na quiet warning\n${passingTests(20)}\n1 failed\n`;

describe('surf filter', () => {
  it('condenses standard input, and names the raw log last', () => {
    const box = sandbox();
    const { status, stdout } = box.surf(['filter', '--command', 'npm test', '--exit-code', '1'], { input: OUTPUT });
    assert.equal(status, 0);
    assert.match(stdout, /^COMMAND: npm test\nSTATUS: {2}exit 1 — failed\n[^]*Error: no tax/);
    assert.equal(box.read(/\nFULL: {4}(.*)\n$/.exec(stdout)[1]), OUTPUT);
  });

  it('takes the mode from the flag, else from the setting', () => {
    const box = sandbox();
    const input = `a warning\n${'step\n'.repeat(900)}`;
    box.write('.vscode/settings.json', '{ "contextSurf.output.filter": "keywords" }');
    assert.match(box.surf(['filter'], { input }).stdout, /1 line with a keyword/);
    assert.match(box.surf(['filter', '--mode', 'blocks', '--command', 'make'], { input }).stdout, /ERRORS: {2}none/);
    assert.equal(box.surf(['filter', '--mode', 'loud'], { input }).status, 2);
    assert.equal(box.surf(['filter', '--exit-code', 'one'], { input }).status, 2);
  });

  it('passes short output and content of any size byte for byte', () => {
    const box = sandbox();
    const odd = Buffer.from([0x1b, 0x5b, 0x33, 0x31, 0x6d, 0xff, 0, 0x0d]);
    const json = Buffer.from(JSON.stringify(Array(90_000).fill({ error: 'none' }), null, 1));
    for (const [command, input] of [
      ['make', odd],
      ['make', Buffer.alloc(0)],
      ['cat a', Buffer.alloc(2e6, odd)],
      ['tool', json],
    ]) {
      assert.ok(
        box.surf(['filter', '--command', command], { input, encoding: 'buffer' }).stdout.equals(input),
        command,
      );
    }
  });

  it('reads far more than its heap may hold: binary data, progress and an endless line', () => {
    const parts = [
      Buffer.alloc(2e6, Buffer.from([0xff, 0xfe, 0, 0x80, 10])).subarray(1),
      Buffer.alloc(2e7, '5%|#  |\r'),
      '\nError: in the middle\n',
      Buffer.alloc(4e7, 'x'),
    ];
    const input = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const { stdout } = sandbox().surf(['filter'], { input, env: { NODE_OPTIONS: '--max-old-space-size=40' } });
    assert.match(stdout, /binary data left out[^]*Error: in the middle[^]*line truncated/);
    assert.ok(stdout.length < 2000);
  });
});
