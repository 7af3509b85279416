// Preloaded into a measured process. It writes what the process has used to descriptor 3: on exit, and on SIGUSR2.
const { existsSync, readFileSync, writeSync } = process.getBuiltinModule('node:fs');

/** On Linux `maxRSS` starts at the size of the parent. */
function peakBytes() {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return 1024 * (/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const tell = (usage) => writeSync(3, `${JSON.stringify(usage)}\n`);

// A worker thread loads this too.
if (process.getBuiltinModule('node:worker_threads').isMainThread)
  process.on('exit', () => tell({ peakBytes: peakBytes() }));
if (globalThis.gc) {
  process.on('SIGUSR2', () => {
    const cpuBefore = cpuMs();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    tell({ cpuBefore, cpuAfter: cpuMs(), heldBytes: heapUsed + external, at: performance.now() });
  });
}
