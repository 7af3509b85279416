import assert from 'node:assert/strict';
import { delimiter, dirname } from 'node:path';
import { entireOf } from '../../../src/anchor/entire';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { fakeProgram } from '../../support/fake-clients';
import { sandbox } from '../../support/sandbox';

describe('Entire CLI', () => {
  function recorded(settings) {
    const box = sandbox().enter().initRepository();
    const session = claudeSession(box).turn('Build the cart totals.');
    const state = { session_id: session.id, files_touched: ['a.ts'] };
    box.write(`.git/entire-sessions/${session.id}.json`, JSON.stringify(state));
    for (const [name, text] of Object.entries(settings)) box.write(`.entire/${name}.json`, text);
    return { box, session };
  }

  const [ON, OFF] = ['{"enabled":true}', '{"enabled":false}'];
  for (const [settings, note, files] of [
    [{}, /not set up/],
    [{ settings: '{}' }, /does not cover/, ['a.ts']],
    [{ 'settings.local': ON }, /does not cover/, ['a.ts']],
    [{ settings: OFF, 'settings.local': ON }, /does not cover/, ['a.ts']],
    [{ settings: ON, 'settings.local': OFF }, /disabled/],
    [{ settings: OFF, 'settings.local': '{}' }, /disabled/],
    [{ settings: 'enabled' }, /settings\.json is no JSON object/],
  ]) {
    it(`is known from its settings: ${JSON.stringify(settings)}`, async () => {
      const state = await entireOf(await viewOfFile(recorded(settings).session.file));
      assert.match(state.note, note);
      assert.deepEqual(state.session?.filesTouched, files);
    });
  }

  it('is named to a person only where it is in use', () => {
    const shown = (settings) => recorded(settings).box.surf(['anchor']).stdout;
    assert.match(shown({ settings: ON }), /Entire.*a\.ts/);
    assert.match(shown({ settings: 'enabled' }), /Entire.*no JSON object/);
    for (const settings of [{}, { settings: OFF }]) assert.doesNotMatch(shown(settings), /Entire/);
  });

  it('is never started', () => {
    const { box } = recorded({ settings: ON });
    const entire = fakeProgram(box, 'entire');
    const env = { PATH: [dirname(entire.path), box.env.PATH].join(delimiter) };
    assert.match(box.surf(['handoff', 'write', '--stdout'], { env }).stdout, /Entire CLI's session[^]*a\.ts/);
    assert.deepEqual(entire.calls(), []);
  });
});
