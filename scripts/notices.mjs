// Writes the licences of the packages whose code is in the bundles into dist/.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const LEGAL_FILE = /^(licen[cs]e|copying|notice|third[-_ ]?party)/i;
const INTRODUCTION = 'The bundles of Context Surf hold code from these packages, under these licences.';

/** A package that leaves no code in a bundle is not among them. */
async function bundledPackages() {
  const { metafile } = await build({
    entryPoints: ['src/surfaces/**/main.ts', 'src/surfaces/hook/answer.ts'],
    outdir: 'dist',
    write: false,
    metafile: true,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode'],
  });
  const folders = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return [...new Set(folders)].sort();
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

const notices = (await bundledPackages()).map(noticeOf);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${[INTRODUCTION, ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`);
