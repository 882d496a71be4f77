// The last step of web/build. Usage: node site.js TALOSDIAG BINDGEN_FOLDER SITE_FOLDER

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { cataloguePages, sitemap } from "./catalogue.js";
import { siteFiles } from "./html.js";
import { toolPage } from "./tool.js";

const [binary, bindgenFolder, siteFolder] = process.argv.slice(2);
const signatures = JSON.parse(execFileSync(binary, ["signatures", "list", "--format", "json"], { encoding: "utf8", maxBuffer: 1 << 28 }));
const tool = toolPage(bindgenFolder);
const files = cataloguePages(signatures).set("index.html", tool).set("site.css", siteFiles("site.css").source);
if (process.env.SITE_URL) files.set("sitemap.xml", sitemap(signatures, process.env.SITE_URL));

rmSync(siteFolder, { recursive: true, force: true });
mkdirSync(join(siteFolder, "signatures"), { recursive: true });
for (const [path, content] of files) writeFileSync(join(siteFolder, path), content);
console.log(`${siteFolder}: ${files.size} files; index.html is ${(gzipSync(tool).length / 1e6).toFixed(2)} MB gzipped`);
