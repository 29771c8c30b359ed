// Runs the module that is named, and prints the transcript that it leaves in its memory.
import { readFileSync } from "node:fs";

// With no imports, it can ask its host for nothing: no clock, no file and no random number.
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const status = instance.exports.main(0, 0);

const memory = Buffer.from(instance.exports.memory.buffer);
const note = memory.toString("latin1").match(/<(\d+) bytes at (0x[0-9a-f]+)>/);
if (status !== 0 || !note) throw new Error(`the game left no transcript (status ${status})`);

const [length, start] = note.slice(1).map(Number);
process.stdout.write(memory.subarray(start, start + length));
