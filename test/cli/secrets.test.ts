import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';
import { LOOK_ALIKES } from '../unit/secrets/look-alikes';
import { PASTED } from '../unit/secrets/pasted';

describe('what a user pastes', () => {
  for (const [kind, samples] of Object.entries(PASTED)) {
    it(`reaches no file of ours: ${kind}`, () => {
      const box = sandbox().initRepository();
      const session = claudeSession(box);
      for (const [text, secret] of samples) session.turn(text.replace('§', () => secret));
      for (const args of [['handoff', 'write'], ['checkpoint'], ['mode', 'on']]) assert.equal(box.surf(args).status, 0);
      const stored = [join(box.root, '.context-surfing'), join(box.home, '.context-surf')]
        .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
        .filter((path) => statSync(path).isFile())
        .map((path) => `${path}\n${box.read(path)}`)
        .join('\n');
      assert.deepEqual(
        samples.filter(([, secret]) => stored.includes(secret)),
        [],
      );
    });
  }

  for (const [kind, texts] of Object.entries(LOOK_ALIKES)) {
    it(`reaches the handoff whole: ${kind}`, () => {
      const box = sandbox().initRepository();
      claudeSession(box).turn(`Deploy it with ${texts.join(' and ')} please.`);
      const { text, redactions } = box.surfJson(['handoff', 'write', '--stdout']);
      assert.deepEqual(
        texts.filter((part) => !part.split('\n').every((line) => text.includes(line))),
        [],
      );
      assert.equal(redactions, 0);
    });
  }
});
