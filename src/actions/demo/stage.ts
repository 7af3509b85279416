import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { causeOf, SurfError } from '../../text/errors';
import { git } from '../../workspace/git';
import { loadRecording } from './recording';

/** The scratch folder of one replay. Nothing is written outside it. */
export interface Stage {
  packageFolder: string;
  folder: string;
  /** The project in which the recorded agent works. */
  root: string;
  /** `SURF_HOME` for whatever plays on this stage. */
  home: string;
  transcript: string;
  sceneCount: number;
}

// The user's own git configuration must not sign this commit, or run a hook for it.
const NEUTRAL = [
  'user.name=Demo',
  'user.email=demo@example.invalid',
  'commit.gpgsign=false',
  'core.hooksPath=no-hooks',
];

export async function setStage(packageFolder: string): Promise<Stage> {
  const { files, scenes } = loadRecording(packageFolder);
  const folder = scratchFolder();
  const root = join(folder, 'shop');
  writeProjectFiles(root, files);
  // Without git the handoff says that the workspace has no identity, and the rest is the same.
  await commitAll(root).catch(() => undefined);
  const [home, transcript] = [join(folder, 'surf-home'), join(folder, 'session.jsonl')];
  return { packageFolder, folder, root, home, transcript, sceneCount: scenes.length };
}

export function clearStage({ folder }: Stage): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

export function writeProjectFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

function scratchFolder(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), 'surf-demo-')));
  } catch (error) {
    throw new SurfError(`Cannot make the demo's folder in ${tmpdir()}: ${causeOf(error)}.`, { cause: error });
  }
}

async function commitAll(root: string): Promise<void> {
  // Were this to fail inside another repository, the next commands would act on that one.
  if (!(await git(root, '-c', 'init.defaultBranch=main', 'init', '--template=')).ok) return;
  await git(root, 'add', '--all');
  await git(root, ...NEUTRAL.flatMap((setting) => ['-c', setting]), 'commit', '--message', 'Add the cart');
}
