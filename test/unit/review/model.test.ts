import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { saveUserSettings } from '../../../src/base/settings';
import { ask } from '../../../src/model/model';
import { sandbox } from '../../support/sandbox';

describe('a model that never answers', () => {
  it('is stopped, also when garbage is collected during the wait', async function () {
    this.timeout(20_000);
    sandbox().enter();
    saveUserSettings({ 'review.timeoutSeconds': 1 });
    setFlagsFromString('--expose-gc');
    const collecting = setInterval(runInNewContext('gc'), 100).unref();
    const send = (_prompt, signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve('')));
    const asking = ask({ name: 'Mute', send }, 'Hello?', 'the brief', { progress() {} });
    await assert.rejects(asking, /Mute gave no answer within 1 second/).finally(() => clearInterval(collecting));
  });
});
