// Rewrites `contributes` in package.json from the setting table and each editor feature's contributes file.
// With --check it only says whether package.json is up to date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { SETTING_TABLE } from '../src/base/settings';

function merge(into, from) {
  for (const [key, value] of Object.entries(from)) {
    into[key] = Array.isArray(value) ? [...(into[key] ?? []), ...value] : merge(into[key] ?? {}, value);
  }
  return into;
}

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
  const files = readdirSync('src', { recursive: true }).filter((file) => basename(file) === 'contributes.ts');
  const features = await Promise.all(files.sort().map((file) => import(resolve('src', file))));
  const contributes = features.map((feature) => feature.CONTRIBUTES ?? feature.default.CONTRIBUTES).reduce(merge, {});
  // Views show in the order in which they are declared.
  for (const views of Object.values(contributes.views ?? {})) {
    views.sort((first, second) => first.order - second.order).forEach((view) => delete view.order);
  }
  const before = readFileSync('package.json', 'utf8');
  const manifest = { ...JSON.parse(before), contributes: { ...contributes, configuration: configuration() } };
  const options = { ...(await resolveConfig('package.json')), filepath: 'package.json' };
  const after = await format(JSON.stringify(manifest), options);
  if (!process.argv.includes('--check')) writeFileSync('package.json', after);
  else if (after !== before) throw new Error('package.json is out of date: run npm run manifest.');
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
