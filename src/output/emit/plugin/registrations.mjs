// Written by rolec. Keeps dsh's presets, tools or commands equal to a list.
import { isDeepStrictEqual } from 'node:util'

/** @import { Disposer } from './dsh.d.ts' */

/**
 * Things of one kind that are registered with dsh. One that has not changed is left alone.
 *
 * @template {{ id?: string, name: string }} T
 */
export class Registrations {
  #register
  /** @type {Map<string, { item: T, dispose: Disposer }>} */
  #registered = new Map()

  /** @param {(item: T) => Disposer | Promise<Disposer>} register */
  constructor(register) {
    this.#register = register
  }

  /**
   * @param {T[]} items
   * @returns {Promise<unknown[]>} why dsh refused each item that it did
   */
  async update(items) {
    const wanted = new Map(items.map((item) => [item.id ?? item.name, item]))
    for (const [key, { item, dispose }] of this.#registered) {
      if (isDeepStrictEqual(item, wanted.get(key))) continue
      this.#registered.delete(key)
      await dispose()
    }
    const added = [...wanted].filter(([key]) => !this.#registered.has(key))
    const outcomes = await Promise.allSettled(
      added.map(async ([key, item]) => this.#registered.set(key, { item, dispose: await this.#register(item) })),
    )
    return outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []))
  }
}
