// Starts code-server and a browser that shows it. They are one process, seen from outside,
// so that both are in the same network namespace and process group.
import { spawn } from 'node:child_process';

const { server, browser, query } = JSON.parse(process.argv[2]);

const stop = () => process.kill(0, 'SIGKILL');
// Standard input closes when the test run ends, however it ends.
process.stdin.on('close', stop).resume();

function start([program, ...args], stdout) {
  return spawn(program, args, { stdio: ['ignore', stdout, 'inherit'] }).on('exit', (code, signal) => {
    console.log(`${program} ended with ${signal ?? code}`);
    stop();
  });
}

let said = '';
let isShown = false;
start(server, 'pipe').stdout.on('data', (chunk) => {
  process.stdout.write(chunk);
  if (isShown) return;
  said += chunk;
  const address = /HTTP server listening on (http:\/\/[\d.:]+\/)/.exec(said)?.[1];
  if (!address) return;
  isShown = true;
  start([...browser, `${address}?${query}`], 'inherit');
});
