#!/usr/bin/env node
// The `surf` command. The build makes `status.ts` and `../shared.ts` into bundles of their own.
import { join } from 'node:path';
import { loadBundle } from '../../base/cache';
import type * as Shared from '../shared';

const isOneLook = process.argv[2] === 'status' && !process.argv.includes('--watch');
if (isOneLook) loadBundle(join(__dirname, 'status.js'));
else void loadBundle<typeof Shared>(join(__dirname, '..', 'shared.js')).runCommand();
