// Written by rolec. Remembers which presets have been used. A large roster mounts those, so that their children resume.
import { appendFile, readFile } from 'node:fs/promises'

const FILE = new URL('used-presets.txt', import.meta.url)

export async function readUsed() {
  const lines = await readFile(FILE, 'utf8').catch(() => '')
  return new Set(lines.split('\n'))
}

/** @param {string} preset */
export function recordUse(preset) {
  return appendFile(FILE, `${preset}\n`)
}
