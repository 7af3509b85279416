import { dispatch } from './dispatch';
import { STATUS_COMMANDS } from './status/commands';

// Prompts and status lines run `surf status` again and again, so it has a bundle without the other commands.
void dispatch({ Health: STATUS_COMMANDS }, process.argv.slice(2));
