import { handOffDemo, playScene } from '../../actions/demo/replay';
import { clearStage, setStage } from '../../actions/demo/stage';
import { debugInformation } from './debug-information';

export const WELCOME_JOBS = {
  'welcome.debugInformation': debugInformation,
  'demo.setStage': setStage,
  'demo.playScene': playScene,
  'demo.handOff': handOffDemo,
  'demo.clearStage': clearStage,
};
