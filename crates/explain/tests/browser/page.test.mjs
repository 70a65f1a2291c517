// The page, as a reader uses it. `.ci/suites/page` runs this in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

// Unlike `import`, `require` looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const directory = mkdtempSync(join(tmpdir(), "isokex-page-"));
after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

const explain = (options) =>
  execFileSync(process.env.ISOKEX, ["explain", ...options.split(" ").filter(Boolean)], { cwd: directory, encoding: "utf8" });

/** Hands the page to `check`, and fails if it fetches anything or logs an error. */
async function reading(options, settings, check) {
  explain(`-o page.html ${options}`);
  const url = pathToFileURL(join(directory, "page.html")).href;
  const page = await browser.newPage(settings);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

const shared = (page) => page.locator("output").allTextContents();

/** Each of the four walks, as the j-invariants of the vertices that its arrows touch on the screen. */
const drawnWalks = (page) =>
  page.locator(".walk").evaluateAll((walks) =>
    walks.map((walk) => {
      const vertices = [...walk.parentNode.querySelectorAll(".vertex")];
      const nearest = ([x, y]) => {
        const distances = vertices.map(({ children: [, { cx, cy }] }) => Math.hypot(cx.baseVal.value - x, cy.baseVal.value - y));
        return vertices[distances.indexOf(Math.min(...distances))].firstChild.textContent.match(/j = (.*) leads/)[1];
      };
      const ends = [...walk.querySelectorAll("path")].map((path) => path.getAttribute("d").match(/-?\d+/g).map(Number));
      return [ends[0].slice(0, 2), ...ends.map((numbers) => numbers.slice(6, 8))].map(nearest).join(" → ");
    }),
  );

test("the talk's example reads without a script", () =>
  reading("", { javaScriptEnabled: false }, async (page) => {
    const text = await page.locator("main").innerText();
    for (const part of ["y² = x³ + 22x + 35", "y² = x³ + 63x + (55w + 16)", "Kani"]) assert.ok(text.includes(part), part);
    assert.deepEqual(await shared(page), ["j = 41", "j = 41"]);
    assert.equal(await page.locator(".whole .vertex").count(), 2 * 210);
    assert.equal(await page.locator(".triangle").count(), 3);
  }));

test("other secrets give the terminal's points, curves and walks", async () => {
  for (const [prime, choices] of [
    [71, [[0, 0], [1, 8], [7, 4], [6, 3]]],
    [431, [[15, 26], [11, 2]]],
    [2521, [[5, 7]]],
  ]) {
    await reading(`--prime ${prime}`, {}, async (page) => {
      for (const [alice, bob] of choices) {
        await page.fill("#Alice", `${alice}`);
        await page.locator(".Bob [type=range]").fill(`${bob}`);
        assert.equal(await page.inputValue("#Bob"), `${bob}`);
        const terminal = explain(`--prime ${prime} --alice ${alice} --bob ${bob}`);
        const all = (pattern) => [...terminal.matchAll(pattern)].map((match) => match.slice(1).join(" "));
        assert.deepEqual(await shared(page), all(/has (j = [^,.]+)/g));
        assert.deepEqual(await drawnWalks(page), all(/^ {2}walk +(.*)/gm));
        const steps = all(/divides by (.*)\n +(.*), (j = .*)/g).map((step) => `divide by ${step}`);
        assert.deepEqual(await page.locator(".steps li").allTextContents(), steps);
        const text = await page.locator("main").textContent();
        for (const line of all(/^ +(?:kernel +)?([Pφ]_.*)/gm)) assert.ok(text.includes(line.replaceAll("_", "")), line);
      }
    });
  }
});

test("a secret out of range is refused, and the last result stays", () =>
  reading("", {}, async (page) => {
    for (const secret of ["8", "-1", "2.5", ""]) {
      await page.fill("#Alice", secret);
      assert.match(await page.textContent("#refusal"), /Alice's secret .* 0 to 7/);
      assert.deepEqual(await shared(page), ["j = 41", "j = 41"]);
    }
    await page.fill("#Alice", "2");
    assert.equal(await page.textContent("#refusal"), "");
  }));

test("a click on a vertex names it and marks its neighbours", () =>
  reading("--graph-prime 71", {}, async (page) => {
    const figure = page.locator(".whole").first();
    await figure.locator(".vertex", { hasText: "j = 17 " }).click();
    assert.equal(await figure.locator("figcaption").textContent(), "j = 17 leads to 24, 40, 41");
    assert.deepEqual(await figure.locator(".next text").allTextContents(), ["24", "40", "41"]);
  }));

test("a phone keeps each coefficient of a curve on one line", () =>
  reading("--prime 431", { viewport: { width: 375, height: 800 } }, async (page) => {
    const lineCounts = await page.locator(".steps li > span, .sent").evaluateAll((elements) =>
      elements.flatMap((element) => {
        const counts = [];
        const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
          for (const { 0: bracket, index } of texts.currentNode.data.matchAll(/\([^,()]*\)/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + bracket.length);
            counts.push(range.getClientRects().length);
          }
        }
        return counts;
      }),
    );
    assert.deepEqual(new Set(lineCounts), new Set([1]));
  }));

test("nothing spills over the side of a phone or a desktop", async () => {
  for (const options of ["", "--prime 2591 --graph-prime 9973 --steps 1000 --push-cost 1e9"]) {
    await reading(options, {}, async (page) => {
      for (const width of [320, 720, 1280]) {
        await page.setViewportSize({ width, height: 800 });
        const spills = (elements) => elements.filter((element) => element.scrollWidth > element.clientWidth).length;
        assert.equal(await page.locator("html, .card").evaluateAll(spills), 0, `${options} at ${width}`);
      }
    });
  }
});
