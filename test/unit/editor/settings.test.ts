import assert from 'node:assert/strict';
import { loadSettings, saveUserSettings } from '../../../src/base/settings';
import { JOBS } from '../../../src/surfaces/editor/worker/jobs';
import { sandbox } from '../../support/sandbox';

const mirror = JOBS['host.mirrorSettings'];

describe("mirroring the editor's settings", () => {
  beforeEach(() => void sandbox().enter());

  it('removes what the editor no longer sets', () => {
    const before = { contextLimit: 5, 'agents.homes': { codex: '/data' } };
    mirror(before, {});
    assert.equal(loadSettings().settings.contextLimit, 5);
    mirror({}, before);
    assert.equal(loadSettings().settings.contextLimit, 0);
    assert.deepEqual(loadSettings().settings['agents.homes'], {});
  });

  it('spares what surf config has set or removed, until it is changed in the editor', () => {
    const editors = { contextLimit: 5, 'handoff.standingAuthorization': true };
    const inForce = () => Object.keys(editors).map((key) => loadSettings().settings[key]);
    mirror(editors, {});
    saveUserSettings({ contextLimit: 7, 'handoff.standingAuthorization': undefined });
    assert.deepEqual(mirror(editors, editors), []);
    assert.deepEqual(inForce(), [7, false]);
    const changed = { ...editors, contextLimit: 9 };
    assert.deepEqual(mirror(changed, editors), ['contextLimit']);
    assert.deepEqual(inForce(), [9, false]);
    mirror({}, changed);
    assert.deepEqual(inForce(), [0, false]);
  });

  it('keeps a value that the command line has changed since', () => {
    mirror({ 'canary.name': 'Ada' }, {});
    saveUserSettings({ 'canary.name': 'Julius' });
    mirror({}, { 'canary.name': 'Ada' });
    assert.equal(loadSettings().settings['canary.name'], 'Julius');
  });
});
