// The baseline: finds the files' lines among their bytes, in one buffer, and calls `JSON.parse` on each. Prints their count.
const { closeSync, openSync, readSync } = process.getBuiltinModule('node:fs');

let buffer = Buffer.allocUnsafe(2 ** 20);
let lines = 0;
for (const file of process.argv.slice(2)) {
  const descriptor = openSync(file, 'r');
  for (let held = 0, count; (count = readSync(descriptor, buffer, held, buffer.length - held, null)) > 0;) {
    const chunk = buffer.subarray(0, held + count);
    let start = 0;
    for (let end; (end = chunk.indexOf(10, start)) !== -1; start = end + 1, lines++) {
      JSON.parse(chunk.toString('utf8', start, end));
    }
    held = chunk.length - start;
    if (held === buffer.length) buffer = Buffer.allocUnsafe(held * 2);
    chunk.copy(buffer, 0, start);
  }
  closeSync(descriptor);
}
console.log(lines);
