import { defineConfig } from "vite";
import { writeSamples } from "./scripts/build/samples.js";

writeSamples();

export default defineConfig({
	base: "./",
	worker: { format: "es" },
	publicDir: "www/public",
	build: {
		outDir: "site",
		target: "es2022",
		chunkSizeWarningLimit: 2500,
		reportCompressedSize: false,
	},
});
