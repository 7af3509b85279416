import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { AGENTS } from '../../../src/agents/list';
import { tailOf } from '../../../src/agents/sessions';
import { claudeSession } from '../../support/claude-session';
import { fixture, sandbox } from '../../support/sandbox';
import { assertTailsAgree } from '../../support/tails';

describe("a session's tail", () => {
  for (const { id, name, loader } of AGENTS.filter((agent) => agent.loader.parser?.tail)) {
    it(`gives the whole read's figure or none, after every line that ${name} recorded`, () => {
      for (const file of readdirSync(fixture(id)).filter((file) => file.endsWith('.jsonl'))) {
        const lines = readFileSync(fixture(id, file), 'utf8').trim().split('\n');
        assert.ok(!(assertTailsAgree(loader.parser, lines, [512, 8192]) < 0.5), `${file} mostly has a figure`);
      }
    });
  }

  it('has the id, the folder and the last usage of a long session, and nothing from its middle', () => {
    const box = sandbox().enter();
    const agent = claudeSession(box).turn('First').turn('Middle').turn('x'.repeat(200_000)).tokens(31_000).turn('Last');
    const { events } = tailOf(agent.file);
    assert.deepEqual([events[0].sessionId, events[0].cwd], [agent.id, box.root]);
    assert.equal(events.findLast(({ kind }) => kind === 'usage').tokens, 31_000);
    assert.ok(!events.some(({ text }) => text === 'Middle'));
  });

  it('is unknown for a file that is missing or no transcript', () => {
    const box = sandbox().enter();
    for (const file of [`${box.root}/gone.jsonl`, box.write('a.jsonl', '{"a":1}\n')])
      assert.equal(tailOf(file), undefined);
  });
});
