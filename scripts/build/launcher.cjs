#!/usr/bin/env node
// The `coppice` command. It runs the bundles from V8's compiled code, which the build has stored beside
// them: Node 20 cannot do that by itself, and compiling is most of a short command's time.
// Another version of Node rejects that code and compiles as usual.
const { existsSync, readFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

/** Node's modules take milliseconds to load or to copy, and most commands call few of them. */
const DEFERRED =
  /^node:(child_process|crypto|fs|module|net|os|path|timers\/promises|url|util)$|^(fs|path|url|util)$/;

// Stored code costs time to read too, so each kind of command has only its own.
const word = process.argv.slice(2).find((argument) => /^[a-z]+$/.test(argument));
const listing = process.argv.includes('--status') ? 'status' : 'list';
const purpose = word === undefined ? 'ui' : ['list', 'path', 'complete'].includes(word) ? listing : 'work';
const importMeta = { url: pathToFileURL(__filename).href };
const bundles = new Map();

function load(name) {
  if (DEFERRED.test(name)) return deferred(name);
  if (!name.startsWith('./')) return require(name);
  if (!bundles.has(name)) {
    const filename = `${__dirname}${name.slice(1)}.js`;
    const codeFile = `${__dirname}${name.slice(1)}.${purpose}.code`;
    const cachedData = existsSync(codeFile) ? readFileSync(codeFile) : undefined;
    const bundle = {
      codeFile,
      script: new Script(readFileSync(filename, 'latin1'), { filename, cachedData }),
    };
    bundles.set(name, bundle);
    bundle.script.runInThisContext()(bundle, load, importMeta);
  }
  return bundles.get(name).exports;
}

function deferred(name) {
  let module;
  const get = (_, key) => {
    if (key === '__esModule') return false;
    module ??= require(name);
    return module[key];
  };
  // A bundle copies a module's own keys and inherits the rest, so this has none and is its own prototype.
  const proxy = new Proxy({}, { get, getPrototypeOf: () => proxy });
  return proxy;
}

module.exports = { bundles };
load('./main');
