import assert from 'node:assert/strict';
import { adoptWorkspaceFile, DEFAULT_SETTINGS, settingsFor } from '../../../src/base/settings';
import { sandbox } from '../../support/sandbox';

describe("a workspace file's settings", () => {
  afterEach(() => adoptWorkspaceFile({}));

  it("have the same limits as a folder's", () => {
    const { root } = sandbox().enter();
    const values = { 'zones.policy': 'strict', 'thresholds.handoffRatio': 85, 'handoff.standingAuthorization': true };
    adoptWorkspaceFile({ [root]: values });
    const { settings, problems } = settingsFor(root);
    assert.deepEqual(settings, { ...DEFAULT_SETTINGS, 'zones.policy': 'strict' });
    assert.match(problems.join('\n'), /handoffRatio must be a number from/);
    assert.match(problems.join('\n'), /standingAuthorization counts only in your user settings/);
  });
});
