// Prompts and status lines run `surf status` again and again, so it has a bundle without the other commands.
import { STATUS } from '../../actions/status';
import { dispatch } from './dispatch';
import { commandWords } from './words';

void dispatch({ Health: [STATUS] }, commandWords());
