// The Insights page.
import { TO_INSIGHTS } from '../../../timeline/messages';
import { html, update } from '../dom';
import { HOST, listen } from '../host';
import { report } from './report';

const SUMMED_UP = 'Every session of this workspace, summed up. Click a row to get to its sessions.';

const status = html('p', { class: 'quiet', role: 'status' });
const progress = html('progress', { 'aria-label': 'Transcripts read', hidden: '' });
// One button for both, so that the focus stays when a scan ends.
const button = html('button', { class: 'link', hidden: '' });
const content = html('div');
let isScanning = false;

button.addEventListener('click', () => HOST.postMessage({ type: isScanning ? 'cancel' : 'scan' }));
const header = html('header', { class: 'with-action' }, html('div', {}, html('h1', {}, 'Insights'), status), button);
document.body.append(html('main', { class: 'insights' }, header, progress, content));

listen(TO_INSIGHTS, (message) => {
  isScanning = message.type === 'scanning';
  button.hidden = false;
  button.textContent = isScanning ? 'Cancel' : 'Scan Again';
  progress.hidden = !isScanning;
  // A screen reader hears how a scan ended, and not each step of it.
  status.ariaBusy = String(isScanning);
  status.textContent = message.type === 'insights' ? SUMMED_UP : message.text;
  if (message.type === 'insights') update(content, ...report(message.insights));
  if (message.type === 'stopped') update(content);
  if (message.type !== 'scanning') return;
  if (message.fraction === null) progress.removeAttribute('value');
  else progress.value = message.fraction;
});
