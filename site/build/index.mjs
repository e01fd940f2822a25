// Builds the engine's front end into playground/static, and the course's into lessons/assets/course.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { buildCourse } from "./course.mjs";
import { buildEngine } from "./engine.mjs";

// It has to be a Python that has the engine's dependencies.
const python = process.env.PLAYGROUND_PYTHON ?? [".venv/bin/python", ".venv/Scripts/python.exe"].find(existsSync);
const generated = spawnSync(python ?? "python", ["site/build/generate.py"], { stdio: "inherit" });
if (generated.error) console.error("Python was not found. Make .venv as the README says, or set PLAYGROUND_PYTHON.");
if (generated.status !== 0) process.exit(1);

await buildEngine();
await buildCourse();
