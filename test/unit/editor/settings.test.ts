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

  it('keeps a value that the command line has changed since', () => {
    mirror({ 'canary.name': 'Ada' }, {});
    saveUserSettings({ 'canary.name': 'Julius' });
    mirror({}, { 'canary.name': 'Ada' });
    assert.equal(loadSettings().settings['canary.name'], 'Julius');
  });
});
