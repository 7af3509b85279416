#!/usr/bin/env node
import { COMMAND_GROUPS } from './commands';
import { dispatch } from './dispatch';
import { openStdout } from './stdout';

openStdout();
// There is nowhere left to report this, and the exit code must stay the command's.
process.stderr.on('error', () => undefined);
void dispatch(COMMAND_GROUPS, process.argv.slice(2));
