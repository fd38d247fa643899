import { execFile } from "node:child_process";
import {
	cpSync,
	existsSync,
	mkdirSync,
	mkdtempSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

test("installing from a git URL builds the package, and it runs", {
	timeout: 1_200_000,
}, async () => {
	const folder = mkdtempSync(join(tmpdir(), "linkcast-"));
	onTestFinished(() => rmSync(folder, { recursive: true }));
	const [repository, project] = [
		join(folder, "repository"),
		join(folder, "project"),
	];
	// Sharing the target folder saves compiling the dependencies again.
	const env = {
		...process.env,
		CARGO_TARGET_DIR: resolve(process.env.CARGO_TARGET_DIR ?? "target"),
	};
	const run = async (cwd, program, ...inputs) =>
		(await promisify(execFile)(program, inputs, { cwd, env })).stdout.trim();

	const files = (
		await run(
			".",
			"git",
			"ls-files",
			"--cached",
			"--others",
			"--exclude-standard",
		)
	).split("\n");
	for (const file of files.filter(existsSync))
		cpSync(file, join(repository, file));
	await run(repository, "git", "init");
	await run(repository, "git", "add", ".");
	await run(
		repository,
		"git",
		"-c",
		"user.name=test",
		"-c",
		"user.email=test@example.invalid",
		"commit",
		"-m",
		"test",
	);

	mkdirSync(project);
	writeFileSync(join(project, "package.json"), '{ "type": "module" }');
	for (const file of ["main.js", "use.js"])
		cpSync(join("tests/consumers/project", file), join(project, file));
	await run(project, "npm", "install", `git+file://${repository}`);
	expect(
		JSON.parse(await run(project, process.execPath, "main.js")).pooled,
	).toEqual([{ source: "ann", target: "cy", score: 0.5 }]);
	writeFileSync(join(project, "links.csv"), "ann,bob\nbob,cy");
	expect(
		await run(project, "npx", "--offline", "linkcast", "predict", "links.csv"),
	).toContain("ann,cy,0.5");
});
