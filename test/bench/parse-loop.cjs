// The baseline: `JSON.parse` on each line of a file, and nothing else. FILE [tuned]
const { createReadStream, openSync, readSync } = process.getBuiltinModule('node:fs');

/** As Node's documentation reads a file line by line. */
function plain(file) {
  const input = createReadStream(file);
  const lines = process.getBuiltinModule('node:readline').createInterface({ input, crlfDelay: Infinity });
  lines.on('line', (line) => JSON.parse(line));
}

/** Finds the lines among the bytes, in one buffer that is used again. */
function tuned(file) {
  const descriptor = openSync(file, 'r');
  let buffer = Buffer.allocUnsafe(2 ** 20);
  for (let held = 0, count; (count = readSync(descriptor, buffer, held, buffer.length - held, null)) > 0;) {
    const chunk = buffer.subarray(0, held + count);
    let start = 0;
    for (let end; (end = chunk.indexOf(10, start)) !== -1; start = end + 1)
      JSON.parse(chunk.toString('utf8', start, end));
    held = chunk.length - start;
    if (held === buffer.length) buffer = Buffer.allocUnsafe(held * 2);
    chunk.copy(buffer, 0, start);
  }
}

(process.argv[3] === 'tuned' ? tuned : plain)(process.argv[2]);
