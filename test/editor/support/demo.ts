import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { page } from './page';
import * as ui from './workbench';

export const demoItem = () => page.locator('.statusbar-item[id$="contextSurf.demo"]');
export const caption = () => ui.webview().getByRole('region', { name: 'Demo', exact: true });

/** Returns a function that lists the scratch folders of the demos that start from now on. */
export function stagesSince() {
  const before = readdirSync(tmpdir());
  return () => readdirSync(tmpdir()).filter((name) => name.startsWith('surf-demo-') && !before.includes(name));
}

/** Presses a button of the caption once the step has played to `status`. */
export async function goOn(status, button = 'Next') {
  await demoItem().getByText(status).waitFor();
  await caption().getByRole('button', { name: button }).press('Enter');
}
