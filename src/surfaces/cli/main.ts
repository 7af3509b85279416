#!/usr/bin/env node
// The `surf` command. The build makes `status.ts`, `../statusline/main.ts` and `../shared/main.ts` into bundles of their own.
import { fstatSync } from 'node:fs';
import { join } from 'node:path';
import { loadBundle } from '../../base/cache';
import { attempt } from '../../base/errors';
import type * as Shared from '../shared/main';
import { commandWords } from './words';

const words = commandWords();
const isOneLook = words[0] === 'status' && !words.includes('--watch');
// A person who types it gets an explanation from the full bundle.
const isStatusCall =
  words.join() === 'statusline' || (words.length === 3 && words.join().startsWith('statusline,--after,'));
const isStatusLine = isStatusCall && !attempt(() => fstatSync(0).isCharacterDevice());
if (isOneLook) loadBundle(join(__dirname, 'status.js'));
else if (isStatusLine) loadBundle(join(__dirname, '..', 'statusline', 'main.js'));
else void loadBundle<typeof Shared>(join(__dirname, '..', 'shared', 'main.js')).runCommand();
