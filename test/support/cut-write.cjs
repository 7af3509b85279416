// Preloaded into a bundle with SURF_TEST_CUT=HOW:N, it cuts the process short at its N-th change to the disk.
// HOW is `kill`, or an error code with which that change and all later ones fail. A write gets half of its bytes out.
const fs = process.getBuiltinModule('node:fs');

const [how, point] = process.env.SURF_TEST_CUT.split(':');
const isFile = (target) => typeof target !== 'number' || fs.fstatSync(target).isFile();
const exists = (path) => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const always = () => true;

/** Whether a call with these arguments changes the disk. */
const CHANGES = {
  mkdirSync: (path) => !exists(path),
  writeFileSync: isFile,
  appendFileSync: isFile,
  writeSync: isFile,
  linkSync: always,
  renameSync: always,
  chmodSync: always,
  fchmodSync: always,
  rmdirSync: always,
  rmSync: exists,
  unlinkSync: exists,
};
const WRITES = /^(write|append)/;
const REMOVES = /^(rm|unlink)/;

let changes = 0;
let isNested = false;

for (const [name, isChange] of Object.entries(CHANGES)) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    if (isNested) return real(target, ...rest);
    isNested = true;
    try {
      const isCut = isChange(target) && ++changes >= Number(point);
      if (!isCut || (how !== 'kill' && REMOVES.test(name))) return real(target, ...rest);
      if (WRITES.test(name) && how !== 'EROFS') writeHalf(real, name, target, rest);
      if (how === 'kill') kill();
      throw Object.assign(new Error(how), { code: how, path: String(target) });
    } finally {
      isNested = false;
    }
  };
}

function writeHalf(write, name, target, [content, options]) {
  const bytes = Buffer.from(content);
  write(target, bytes.subarray(0, bytes.length >> 1), name === 'writeSync' ? undefined : options);
}

/** Windows reports no signal, so the process says itself that it was cut. */
function kill() {
  fs.writeSync(2, 'SURF_TEST_KILLED');
  process.kill(process.pid, 'SIGKILL');
}
