import { join } from 'node:path';
import type { FileTouch } from '../../session/session';
import { pathWithin } from '../../text/paths';
import { realPath } from '../../workspace/root';
import type { SessionView } from '../session-view';

/** A workspace is known by its real path, while an agent may have reached it through a link. */
export function withRealPaths(view: SessionView): SessionView {
  const { session, root } = view;
  const { cwd } = session;
  const real = cwd === null || root === null ? null : realPath(cwd);
  if (cwd === null || real === null || real === cwd) return view;
  const moved = (files: FileTouch[]): FileTouch[] =>
    files.map((file) => {
      const inside = pathWithin(cwd, file.path);
      return { ...file, path: inside === undefined ? realPath(file.path) : join(real, inside) };
    });
  return {
    ...view,
    session: {
      ...session,
      cwd: real,
      filesEdited: moved(session.filesEdited),
      documentsRead: moved(session.documentsRead),
    },
  };
}
