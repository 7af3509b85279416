// The command line's public names: every command, with its arguments and options.
import { ACTION_GROUPS } from '../../actions/table';
import { commandGroupsOf } from './parse';

export const COMMAND_GROUPS = commandGroupsOf(ACTION_GROUPS);
