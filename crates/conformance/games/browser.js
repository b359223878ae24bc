// Plays the shop's page in Chromium, and prints its log. With "attach", the page attaches to the editor.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";
import serve from "serve-handler";

const server = createServer(serve);
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
page.on("pageerror", (error) => console.error(error));
await page.goto(`http://127.0.0.1:${server.address().port}/`);
await page.getByText("Keeper: ").waitFor();
if (process.argv[2] === "attach") {
  await page.getByLabel("address").fill(readFileSync(".sandtable-attach", "utf8"));
  await page.keyboard.press("Enter");
} else {
  await page.getByLabel("Ten times").check();
}
await page.getByText("Sold").waitFor({ timeout: 120_000 });
console.log(await page.locator("#log").textContent());
await browser.close();
server.close();
