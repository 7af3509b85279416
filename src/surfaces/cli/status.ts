// Prompts and status lines run `surf status` again and again, so it has a bundle without the other commands.
import { STATUS } from '../../actions/status';
import { dispatch } from './dispatch';

void dispatch({ Health: [STATUS] }, process.argv.slice(2));
