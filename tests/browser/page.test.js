import { init, readNetwork } from "linkcast";
import { expect, test } from "vitest";
import { launchChromium, serve } from "../../scripts/browser.ts";
import { communities } from "../support/networks.js";

test("an uploaded file gives the package's numbers on the page", async () => {
  const [browser, site] = await Promise.all([launchChromium(), serve("site"), init()]);
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.getByText(/\d+ nodes/).waitFor();
  const text = communities().join("\n");
  await page
    .getByLabel("Edge list")
    .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  const [{ auc }] = readNetwork(text).evaluate({ methods: ["ra"] }).results;
  await expect.poll(() => page.locator("table").innerText()).toContain(auc.toFixed(3));
  await Promise.all([browser.close(), site.close()]);
});
