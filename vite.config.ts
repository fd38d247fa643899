import { defineConfig } from "vite";
import { offline } from "./scripts/build/offline.js";
import { writeSamples } from "./scripts/build/samples.js";

writeSamples();

export default defineConfig({
	base: "./",
	plugins: [offline("site")],
	worker: { format: "es" },
	publicDir: "www/public",
	build: {
		outDir: "site",
		target: "es2022",
		chunkSizeWarningLimit: 5000,
		reportCompressedSize: false,
	},
});
