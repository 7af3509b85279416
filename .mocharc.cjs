const { availableParallelism } = process.getBuiltinModule('node:os');

module.exports = {
  require: ['tsx/cjs', 'test/support/setup.ts'],
  timeout: 120_000,
  reporter: 'dot',
  'forbid-only': true,
  // For --parallel. Mocha would leave one core idle.
  jobs: availableParallelism(),
};
