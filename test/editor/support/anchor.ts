import { openViewAlone } from './workbench';

export const openAnchor = () => openViewAlone('contextSurf.anchor', 'Anchor');
