// Rewrites `contributes` in package.json from the setting table and the editor's contributes.ts.
// With --check it only says whether package.json is up to date.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { SETTING_TABLE } from '../src/base/settings';
import { CONTRIBUTES } from '../src/surfaces/editor/contributes';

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

async function main() {
  const before = readFileSync('package.json', 'utf8');
  const manifest = { ...JSON.parse(before), contributes: { ...CONTRIBUTES, configuration: configuration() } };
  const options = { ...(await resolveConfig('package.json')), filepath: 'package.json' };
  const after = await format(JSON.stringify(manifest), options);
  if (!process.argv.includes('--check')) writeFileSync('package.json', after);
  else if (after !== before) throw new Error('package.json is out of date: run npm run manifest.');
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
