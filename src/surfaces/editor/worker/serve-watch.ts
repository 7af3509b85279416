import type { MessagePort } from 'node:worker_threads';
import { adoptWorkspaceFile } from '../../../base/settings';
import type { WorkspaceSessions } from '../../../health/sessions';
import { watchWorkspace } from '../../../health/watch-sessions';
import { editorHomes } from './editor-homes';
import { noteFolders } from './note-folders';
import type { FromWatch, WatchRequest } from './protocol';
import { watchHandoffs } from './watch-handoffs';

export function serveWatch(port: MessagePort): void {
  const post = (message: FromWatch): void => port.postMessage(message);
  let watches: { close(): Promise<void> }[] = [];
  port.on('message', ({ id, roots, editorHome, storage, workspaceFile }: WatchRequest) => {
    adoptWorkspaceFile(workspaceFile);
    const unnoted = storage === undefined ? [] : noteFolders(storage, roots);
    let sent = new Map<string, string>();
    const send = ({ views, problems }: WorkspaceSessions): void => {
      const texts = new Map(views.map((view) => [view.key, JSON.stringify(view)]));
      const changed = [...texts].filter(([key, text]) => sent.get(key) !== text).map(([, text]) => text);
      sent = texts;
      post({ id, keys: [...texts.keys()], changed, problems: [...problems, ...unnoted] });
    };
    for (const watch of watches) void watch.close();
    watches = [
      watchWorkspace(roots, send, { homes: editorHomes(editorHome) }),
      watchHandoffs(roots, () => post('handoffs changed')),
    ];
  });
}
