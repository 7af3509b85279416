// Rewrites `contributes` in package.json from the setting table and the editor's contributes.ts, the plugin's
// manifests and docs/reference.md. With --check it only says whether they are up to date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { SETTING_TABLE } from '../src/base/settings';
import { CONTRIBUTES } from '../src/surfaces/editor/contributes';
import { PLUGIN_MANIFESTS } from './plugin-manifests';
import { reference } from './reference';

function configuration() {
  const properties = Object.entries(SETTING_TABLE).map(([key, setting], order) => [
    `contextSurf.${key}`,
    {
      ...setting.schema,
      default: setting.default,
      description: setting.description,
      scope: setting.userOnly ? 'machine' : 'resource',
      order,
    },
  ]);
  return { title: 'Context Surf', properties: Object.fromEntries(properties) };
}

async function generate(filepath: string, source: string) {
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  if (existsSync(filepath) && readFileSync(filepath, 'utf8') === text) return;
  if (process.argv.includes('--check')) throw new Error(`${filepath} is out of date: run npm run manifest.`);
  mkdirSync(dirname(filepath), { recursive: true });
  writeFileSync(filepath, text);
}

async function main() {
  const before = JSON.parse(readFileSync('package.json', 'utf8'));
  const contributes = { ...CONTRIBUTES, configuration: configuration() };
  await generate('package.json', JSON.stringify({ ...before, contributes }));
  for (const [path, value] of Object.entries(PLUGIN_MANIFESTS)) await generate(`plugin/${path}`, JSON.stringify(value));
  await generate('docs/reference.md', reference());
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
