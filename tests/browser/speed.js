// Times the built page on a bundle, in a new browser each time. Usage: node speed.js BUNDLE

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const RUNS = 7;
const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((dir) => join(dir, "chromium")).find(existsSync);
const [startUps, reports] = [[], []];
for (let run = 0; run < RUNS; run++) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
  const page = await browser.newPage();
  await page.goto(new URL("../../web/dist/index.html", import.meta.url).href);
  startUps.push(await page.evaluate("engine.then(() => performance.now())"));
  await page.evaluate(() => {
    addEventListener("change", () => performance.mark("chosen"), true);
    window.shown = new Promise((done) =>
      document.addEventListener("load", () => done(performance.measure("report", "chosen").duration), true),
    );
  });
  await page.locator("#files").setInputFiles(process.argv[2]);
  reports.push(await page.evaluate("shown"));
  await browser.close();
}
const summary = (times) => {
  const seconds = times.sort((a, b) => a - b).map((time) => (time / 1000).toFixed(2));
  return `${seconds[RUNS >> 1]} s (${seconds[0]} to ${seconds.at(-1)})`;
};
console.log(`Start-up: ${summary(startUps)}\nFrom choosing the file to the loaded report: ${summary(reports)}`);
