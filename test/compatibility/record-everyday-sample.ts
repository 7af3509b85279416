// npx tsx test/compatibility/record-everyday-sample.ts FOLDER: uses the release that is built in that folder, and keeps
// all that it stored. Record one for a release once the version has moved on. None is ever recorded again.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fixture } from '../support/sandbox';
import { commitOwnFiles, useRelease } from './everyday-use';
import { EVERYDAY } from './stored-sample';

const folder = process.argv[2];
const { bin, version } = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'));
const box = commitOwnFiles(EVERYDAY.emptyPlace());
useRelease(box, (args) =>
  spawnSync(process.execPath, [resolve(folder, bin.surf), ...args], { cwd: box.root, env: box.env, encoding: 'utf8' }),
);
EVERYDAY.save(fixture('everyday', `${version}.json`));
