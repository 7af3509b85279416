// npm run package [-- FILE] builds the .vsix from a copy of what .vscodeignore lets through.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';

/** vsce writes the changelog's name in lower case. */
const withPackagedNames = (readme) => readme.replaceAll('(CHANGELOG.md', '(changelog.md');

/**
 * The editor's page for an extension loads pictures from https: only. The editor's preview of the same file loads them
 * from the package, so a caption leads there. A picture without alternative text leaves no broken icon behind.
 */
const withWayToPictures = (readme) =>
  readme.replace(
    /!\[(.+?)\](\(.+?\))/g,
    '![]$2\n\n_$1. If you see no picture, run **Context Surf: More Actions…**, then **Open Manual**._',
  );

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const packagePath = resolve(process.argv[2] ?? `${manifest.name}-${manifest.version}.vsix`);

const stage = mkdtempSync(join(tmpdir(), 'context-surf-'));
try {
  const files = await listFiles({ packageManager: PackageManager.None });
  for (const file of [...files, '.vscodeignore']) cpSync(file, join(stage, file));
  const shipped = { ...manifest, scripts: undefined, devDependencies: undefined };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(shipped, null, 2));
  // With a repository, vsce points the links and pictures there.
  const rewriteRelativeLinks = Boolean(manifest.repository);
  if (!rewriteRelativeLinks) {
    writeFileSync(join(stage, 'README.md'), withWayToPictures(withPackagedNames(readFileSync('README.md', 'utf8'))));
  }
  await createVSIX({
    cwd: stage,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks,
  });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
