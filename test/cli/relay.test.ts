import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT, sandbox } from '../support/sandbox';

describe("the relay in the editor's terminal", () => {
  it('runs its command once, so that a revived terminal sends nothing', () => {
    const box = sandbox();
    const words = [process.execPath, '-p', 'process.argv[1]', 'keep ${env:HOME}'];
    const args = [join(PROJECT, 'dist/editor/transfer/relay/main.js'), box.write('command', JSON.stringify(words))];
    const run = () =>
      spawnSync(process.execPath, [...args, join(box.root, 'exit')], { env: box.env, encoding: 'utf8' });
    assert.equal(run().stdout.trim(), 'keep ${env:HOME}');
    const { status, stdout } = run();
    assert.deepEqual([status, stdout], [0, '']);
  });
});
