// Pyodide as a child process: it talks as playground/kernel/cpython.py does. playground/runtime/node.py starts it.
import { readFileSync, writeSync } from "node:fs";
import { join, sep } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { limitMemory } from "./memory.mjs";

const { folder, packages, packagesPath, maxMemory, env = {}, clockShift } = JSON.parse(process.argv[2]);
limitMemory(maxMemory);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));

const reply = (line) => process.stdout.write(`${line}\n`);
// A stream may hold a line back until the event loop turns, which it never does during a run.
const sayAtOnce = (line) => writeSync(1, `${line}\n`);
console.log = console.info = console.error; // standard output is for replies alone
process.on("unhandledRejection", console.error);

const pyodide = await loadPyodide({
  indexURL: folder + sep,
  env,
  stdin: () => null,
  stdout: console.error,
  stderr: console.error,
});
const bytes = (path) => new Uint8Array(readFileSync(path));
pyodide.FS.writeFile("/lib/kernel.zip", bytes(join(folder, "kernel.zip")));
pyodide.FS.mkdirTree("/lib/playground/child");
for (const name of ["__init__.py", "in_pyodide.py", "witness.py", "outside.py"]) {
  pyodide.FS.writeFile(`/lib/playground/child/${name}`, bytes(new URL(name, import.meta.url)));
}
pyodide.mountNodeFS("/shared", folder);
if (packages) pyodide.unpackArchive(bytes(packages), "zip", { extractDir: packagesPath });
pyodide.runPython(`
import sys
sys.path.append("/lib/kernel.zip")
sys.path.remove("")
import playground
playground.__path__.append("/lib/playground")`);
const server = pyodide.pyimport("playground.child.in_pyodide").Server(sayAtOnce, clockShift);

reply("ready");
for await (const line of createInterface({ input: process.stdin })) reply(await server.answer(line));
