import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceSessions } from '../../../src/health/sessions';
import { editorHomes, noteFolders } from '../../../src/surfaces/editor/worker/chat-storage';
import { fixture, sandbox } from '../../support/sandbox';

describe("The note beside a window's chats", () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  const inStorage = (...parts) => join(box.base, 'User/workspaceStorage', ...parts);
  const storageOf = (id) => inStorage(id, 'context-surf.context-surf');

  async function agentsIn(root) {
    const { views } = await workspaceSessions([root], { homes: editorHomes(join(box.base, 'User')) });
    return views.map(({ agent }) => agent);
  }

  for (const [id, hostId] of [
    ['-7a7ff351', '-7a7ff351'],
    ['-12345678', '-12345678'],
    ['-12345678', '-12345678-1'],
  ]) {
    it(`places the chats of ${id}, from a host that stores under ${hostId}`, async () => {
      box.write(inStorage(id, 'chatSessions/chat.jsonl'), readFileSync(fixture('copilot-chat/compactions.jsonl')));
      assert.deepEqual(await agentsIn(box.root), []);
      assert.deepEqual(noteFolders(storageOf(hostId), [box.root]), []);
      assert.deepEqual([await agentsIn(box.root), await agentsIn(box.home)], [['copilot-chat'], []]);
    });
  }

  it('is read, and written, as version 1 stored it', async () => {
    const stored = `{"version":1,"folders":[${JSON.stringify(box.root)}]}`;
    box.write(inStorage('a1/chatSessions/chat.jsonl'), readFileSync(fixture('copilot-chat/compactions.jsonl')));
    box.write(inStorage('a1/context-surf.context-surf/folders.json'), stored);
    assert.deepEqual(await agentsIn(box.root), ['copilot-chat']);
    noteFolders(storageOf('b2'), [box.root]);
    assert.equal(box.read(join(storageOf('b2'), 'folders.json')), stored);
  });

  it('is not written where the editor names the folder itself', () => {
    box.write(inStorage('a1/workspace.json'), '{}');
    assert.deepEqual(noteFolders(storageOf('a1'), [box.root]), []);
    assert.ok(!existsSync(storageOf('a1')));
  });

  it("leaves a newer version's alone, and names a failure", () => {
    const file = box.write(join(storageOf('a1'), 'folders.json'), '{"version":2}');
    assert.match(noteFolders(storageOf('a1'), [box.root]).join(), /a newer Context Surf/);
    assert.equal(box.read(file), '{"version":2}');
    box.write(storageOf('b2'), 'a file');
    assert.match(noteFolders(storageOf('b2'), [box.root]).join(), /may not be found.*b2/);
  });
});
