// The entry point of a worker thread.
import { join } from 'node:path';
import { loadBundle } from '../../../base/cache';
import type * as Shared from '../../shared/main';

void loadBundle<typeof Shared>(join(__dirname, '..', '..', 'shared', 'main.js')).serveEditor();
