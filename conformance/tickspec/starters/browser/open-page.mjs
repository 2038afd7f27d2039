// Opens an adapter's page in a headless browser, and copies its console to the adapter's log:
//   tickspec check --listen ws://127.0.0.1:0 -- node open-page.mjs [PAGE]
// PAGE is a file under the current folder, which is then served, or the URL of a page on your development server.
// It defaults to the index.html beside this file. You should not need to edit this file.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, extname, isAbsolute, join, relative, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

// A browser refuses a module, a style sheet or streamed WebAssembly that comes without its type.
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
const BROWSER_FLAGS = [
  '--headless',
  '--enable-logging=stderr',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // As root, it does not start otherwise.
];

function quit(message) {
  console.error(message);
  process.exit(1);
}

function findBrowser() {
  const { CHROME_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const onPath = (name) => PATH.split(delimiter).map((folder) => join(folder, name));
  const onWindows = (path) => [PROGRAMFILES, programs32, LOCALAPPDATA].filter(Boolean).map((root) => join(root, path));
  const onMac = (name) => `/Applications/${name}.app/Contents/MacOS/${name}`;
  const places = [
    ...['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'].flatMap(onPath),
    ...['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap(onWindows),
    ...['Chromium', 'Google Chrome', 'Microsoft Edge'].map(onMac),
  ];
  return CHROME_PATH || places.find(existsSync) || quit('Install Chromium, Chrome or Edge, or set CHROME_PATH to one.');
}

/** The parts of the file's path from the current folder, or null where it is outside. */
function partsInside(file) {
  const path = relative(process.cwd(), file);
  return isAbsolute(path) || path.split(sep)[0] === '..' ? null : path.split(sep);
}

/** Serves the current folder to this machine alone, and gives the page's URL. */
async function serveFolder(page) {
  const parts = existsSync(page) && partsInside(realpathSync(page));
  if (!parts) quit(`There is no ${page} under ${process.cwd()}. Run this in a folder with the page and all it loads.`);
  const server = createServer(async ({ url, headers }, response) => {
    try {
      const file = join(process.cwd(), decodeURIComponent(url.split('?')[0]));
      if (headers.host !== host || !partsInside(file)) return response.writeHead(403).end();
      const content = await readFile(file);
      response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(content);
    } catch {
      console.error(`The page asked for ${url}, which is not a file under ${process.cwd()}.`);
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return `http://${host}/${parts.map(encodeURIComponent).join('/')}`;
}

/** Copies the console until the page is done, then closes the browser and gives the page's exit status. */
async function runBrowser(program, url) {
  const profile = mkdtempSync(join(tmpdir(), 'tickspec-browser-'));
  process.on('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  const words = [...BROWSER_FLAGS, `--user-data-dir=${profile}`, url];
  const browser = spawn(program, words, { stdio: ['ignore', 'ignore', 'pipe'] });
  browser.on('error', (error) => quit(`Cannot start ${program}: ${error.message}`));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => browser.kill());

  // The browser's own messages are many and mostly harmless, so they are shown only if it ends by itself.
  const ownMessages = [];
  let inConsole = false;
  let status = 1;
  createInterface(browser.stderr).on('line', (line) => {
    const [heading = ''] = line.match(/^\[[\d:/.]+:[A-Z]+\d*:[^\]]*\] /) ?? [];
    if (heading) inConsole = heading.includes(':CONSOLE');
    if (!inConsole) return ownMessages.push(line);
    const message = line.slice(heading.length);
    const exit = message.match(/^"tickspec: exit (\d)"/);
    if (!exit) return console.error(message);
    status = Number(exit[1]);
    browser.kill();
  });
  await once(browser, 'close');
  if (!browser.killed) quit([`${program} ended before the page was done.`, ...ownMessages.slice(-20)].join('\n'));
  return status;
}

const kit = process.env.TICKSPEC_URL;
if (!kit?.startsWith('ws:')) quit('Run: tickspec check --listen ws://127.0.0.1:0 -- node open-page.mjs');
const page = process.argv[2] ?? fileURLToPath(new URL('index.html', import.meta.url));
const url = new URL(/^https?:/.test(page) ? page : await serveFolder(page));
url.searchParams.set('tickspec', kit);
process.exit(await runBrowser(findBrowser(), url.href));
