import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The core keeps no state between services, so test files can share loaded modules.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
