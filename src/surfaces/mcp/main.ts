// The entry point of the MCP server. Our own code comes from the shared bundle, so that it is shipped once.
import { join } from 'node:path';
import { loadBundle } from '../../base/cache';
import type * as Shared from '../shared/main';
import * as sdk from './sdk';

void loadBundle<typeof Shared>(join(__dirname, '..', 'shared', 'main.js')).serveMcp(sdk);
