#!/usr/bin/env node
// The `surf` command. The build makes `status.ts` and `all.ts` into bundles beside this one.
import { join } from 'node:path';
import { loadBundle } from '../../base/cache';

const isOneLook = process.argv[2] === 'status' && !process.argv.includes('--watch');
loadBundle(join(__dirname, isOneLook ? 'status.js' : 'all.js'));
