#!/usr/bin/env node
// The `surf` command. The build makes `status.ts` and `all.ts` into bundles beside this one.
import { join } from 'node:path';
import { loadBundle } from '../../base/cache';

loadBundle(join(__dirname, process.argv[2] === 'status' ? 'status.js' : 'all.js'));
