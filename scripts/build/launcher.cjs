#!/usr/bin/env node
// The `coppice` command: it checks Node's version, and runs the bundles. The build defines BUILD.
const { node } = process.versions;

if (isOlder(node, BUILD.oldestNode)) {
  console.error(`coppice: Node ${BUILD.oldestNode} or later is needed, and this is ${node}.`);
  process.exitCode = 1;
} else {
  launch();
}

function launch() {
  const compile = require('./stored-code.cjs').compilerFor(__dirname, BUILD.id);
  const importMeta = { url: require('node:url').pathToFileURL(__filename).href };
  const bundles = new Map();
  const run = async (name) => {
    const exported = {};
    await compile(name).runInThisContext()(require, importMeta, load, exported);
    return exported;
  };
  const load = (name) => bundles.get(name) ?? bundles.set(name, run(name)).get(name);
  load('main');
}

function isOlder(version, than) {
  const [ours, theirs] = [version, than].map((text) => text.split('.').map((part) => parseInt(part, 10)));
  return ours.map((part, index) => part - theirs[index]).find(Boolean) < 0;
}
