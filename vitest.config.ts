import { defineConfig } from "vitest/config";

export default defineConfig({
	test: {
		include: ["tests/**/*.test.{js,ts}"],
		testTimeout: 180_000,
		hookTimeout: 180_000,
		expect: { poll: { timeout: 30_000 } },
		// The built package is tested as Node loads it, not through Vite.
		server: { deps: { external: [/\/dist\//] } },
	},
});
