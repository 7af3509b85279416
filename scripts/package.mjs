// npm run package [-- FILE] builds the .vsix from a copy of what .vscodeignore lets through.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';

const RELATIVE_LINK = /(!?)\[([^\]\n]*)\]\((?![a-z]+:|#)[^)\n]*\)/g;

/** An extension's page resolves relative links against its repository. Without one they would all be dead. */
function withoutRelativeLinks(markdown) {
  return markdown.replace(RELATIVE_LINK, (_link, isImage, text) => (isImage ? '' : text)).replace(/\n{3,}/g, '\n\n');
}

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const packagePath = resolve(process.argv[2] ?? `${manifest.name}-${manifest.version}.vsix`);

const stage = mkdtempSync(join(tmpdir(), 'context-surf-'));
try {
  const files = await listFiles({ packageManager: PackageManager.None });
  for (const file of [...files, '.vscodeignore']) cpSync(file, join(stage, file));
  const shipped = { ...manifest, scripts: undefined, devDependencies: undefined };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(shipped, null, 2));
  for (const page of manifest.repository ? [] : ['README.md', 'CHANGELOG.md']) {
    writeFileSync(join(stage, page), withoutRelativeLinks(readFileSync(page, 'utf8')));
  }
  await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
