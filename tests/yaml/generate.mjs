// Frontmatter as people type and paste it: entries in every YAML style, then a few slips.

/** @typedef {{ text: string, forms: Set<string> }} Sample */

const ODD_SPACES = ['\u00a0', '\u3000', '\u0085', '\u2028', '\u2029', '\ufeff', '\f', '\v', '\u200b']
const WORDS = ['one', 'two', 'Reviews code', 'café', '日本語', '🙂', 'a-b', 'x/y', 'C#', 'a:b', 'e.g.']
const MARKS = [...'#:-?,[]{}&*!|>\'"%@`\\', ': ', ' #', '- ', '? ', '...', '---', '<<', '\x1b', '\x7f', '\0']
const TYPED = `~ null Null true FALSE yes off 0 -0 12 +7 007 1_000 0x1F -0x1F 0o17 0b101 1.5 5. .5 -.5 1e3 1E+400
  .inf -.INF .nan 1:30 2024-01-02 9007199254740993 123456789012345678901234567890 0xFFFFFFFFFFFFFFFFFF`.split(/\s+/)
const TAGS = '!!str !!str ! !!int !!float !!bool !!null !!map !!seq !!set !x !<tag:yaml.org,2002:str>'.split(' ')
const ESCAPES = String.raw`\n \t \" \\ \/ \_ \N \e \0 \x41 \u00e9 \U0001F642 \ud83d\ude42 \ud83d \q \'`.split(' ')
const TOOLS = ['read', 'grep', 'glob', 'bash']

export class Generator {
  /** The kinds of form in the sample being written. @type {Set<string>} */
  #forms = new Set()
  /** @type {string[]} */
  #anchors = []
  #state

  /** @param {number} seed */
  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1
  }

  /** The lines between the fences, each with its line end. @param {string} id @returns {Sample} */
  frontmatter(id) {
    this.#forms = new Set()
    this.#anchors = []
    /** @type {[number, () => string][]} */
    const choices = [
      [1, () => `when:${this.#value(0, () => this.#text(0))}`],
      [0.15, () => `description:${this.#value(0, () => this.#text(0))}`],
      [0.4, () => `allow:${this.#list(0, () => this.#pick(TOOLS))}`],
      [0.1, () => `effort:${this.#value(0, () => 'high')}`],
      [0.1, () => `${this.#pick(['delegation', 'disabled'])}:${this.#value(0, () => 'false')}`],
      [0.6, () => `team:${this.#nested(0, 3)}`],
    ]
    const entries = [`id: ${id}`]
    for (const [odds, entry] of choices) {
      if (this.#chance(odds)) entries.splice(this.#below(entries.length + 1), 0, entry() + this.#filler(0))
    }
    let text = entries.join('\n')
    if (this.#chance(0.03)) text = this.#note('wrong indentation', text.replace(/^/gm, '  '))
    for (let slips = this.#pick([0, 0, 1, 1, 1, 2, 3]); slips > 0; slips--) text = this.#slip(text)
    // A line of three dashes would close the frontmatter.
    text = `${text}\n`.replace(/^---(?=\s*$)/gm, '--- x')
    if (this.#chance(0.15)) text = this.#note('CRLF', text.replaceAll('\n', '\r\n'))
    // A slip may have cut an emoji in half, which a file cannot hold.
    return { text: Buffer.from(text).toString(), forms: this.#forms }
  }

  /** Xorshift, since Math.random takes no seed. @param {number} limit */
  #below(limit) {
    this.#state ^= this.#state << 13
    this.#state ^= this.#state >>> 17
    this.#state ^= this.#state << 5
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * limit)
  }

  /** @param {number} odds */
  #chance(odds) {
    return this.#below(1000) < odds * 1000
  }

  /** @template T @param {T[]} items */
  #pick(items) {
    return items[this.#below(items.length)]
  }

  /** @param {number} most @param {() => string} item */
  #several(most, item) {
    return Array.from({ length: 1 + this.#below(most) }, item)
  }

  /** @param {string} form @param {string} text */
  #note(form, text) {
    this.#forms.add(form)
    return text
  }

  #gap() {
    return this.#chance(0.06) ? this.#note('tab', this.#pick(['\t', ' \t', '\t '])) : this.#pick([' ', ' ', ' ', '  '])
  }

  #blank() {
    return this.#note('blank line', this.#pick(['', '', ' ', '  ', '   ', '    ', '      ', '\t', '  \t', '    \t ']))
  }

  /** A line break, to go on with a value whose key is at this depth. @param {number} depth */
  #wrap(depth) {
    const blank = this.#chance(0.15) ? `\n${this.#blank()}` : ''
    return `${blank}\n${' '.repeat(depth + (this.#chance(0.85) ? 2 : this.#below(5)))}`
  }

  /** What may follow a value: mostly nothing, or a comment or a blank line. @param {number} depth */
  #filler(depth) {
    if (this.#chance(0.85)) return ''
    if (this.#chance(0.4)) return `\n${this.#blank()}`
    const before = this.#pick([this.#gap(), '\n', `\n${' '.repeat(depth)}`, this.#wrap(depth)])
    return this.#note('comment', `${before}#${this.#pick(['', ' note', 'note', ' a: b'])}`)
  }

  #words() {
    const word = () => {
      if (this.#chance(0.03)) return this.#note('odd space', this.#pick(ODD_SPACES))
      return this.#pick(this.#chance(0.05) ? MARKS : WORDS)
    }
    return this.#several(2, word).join(this.#gap())
  }

  /** @param {number} depth */
  #lines(depth) {
    let text = this.#words()
    while (this.#chance(0.3)) text += this.#note('several lines', this.#wrap(depth) + this.#words())
    return text
  }

  /** Text in any style but a block. @param {number} depth */
  #inline(depth) {
    const style = this.#below(4)
    if (style < 2) return this.#lines(depth)
    if (style === 2) return this.#note('quoted', `'${this.#lines(depth).replaceAll("'", "''")}'`)
    const escaped = this.#chance(0.3) ? this.#pick([this.#pick(ESCAPES), `\\${this.#wrap(depth)}`]) : ''
    return this.#note('quoted', `"${this.#lines(depth)}${escaped}${this.#pick(['', 'end', this.#wrap(depth)])}"`)
  }

  /** @param {number} depth */
  #text(depth) {
    if (this.#chance(0.65)) return this.#inline(depth)
    const style = this.#pick(['|', '>'])
    const header = style + this.#pick(['', '', '', '-', '-', '+', '2', '1', '2-', '+2'])
    const line = () => (this.#chance(0.2) ? `\n${this.#blank()}` : this.#wrap(depth) + this.#words())
    const body = this.#chance(0.05) ? '' : this.#several(4, line).join('')
    return this.#note(style === '|' ? 'literal block' : 'folded block', header + this.#filler(depth) + body)
  }

  /** Sometimes an anchor or a tag, with the space before it. */
  #properties() {
    const tag = this.#chance(0.06) ? this.#note('tag', this.#gap() + this.#pick(TAGS)) : ''
    if (this.#chance(0.9)) return tag
    const name = this.#pick(['a', 'a', 'b', 'base-1', 'é', 'a:', 'a.b'])
    this.#anchors.push(name)
    const anchor = this.#note('anchor', `${this.#gap()}&${name}`)
    return this.#pick([tag + anchor, anchor + tag])
  }

  /** All that follows a colon or a dash. @param {number} depth @param {() => string} content */
  #value(depth, content) {
    if (this.#anchors.length > 0 && this.#chance(0.2)) return this.#note('alias', ` *${this.#pick(this.#anchors)}`)
    return this.#properties() + (this.#chance(0.1) ? this.#filler(depth) + this.#wrap(depth) : this.#gap()) + content()
  }

  /** @param {number} depth @param {string} brackets @param {() => string} item */
  #flow(depth, brackets, item) {
    const space = () => (this.#chance(0.15) ? this.#filler(depth) + this.#wrap(depth) : this.#pick(['', this.#gap()]))
    const spaced = () => space() + (this.#chance(0.03) ? this.#properties() + space() : item())
    const items = this.#chance(0.05) ? [] : this.#several(3, spaced)
    const end = this.#pick(['', '', ',', space(), `\n${' '.repeat(depth)}`, `\n# note${this.#wrap(depth)}`])
    return this.#note('flow', brackets[0] + items.join(',') + end + brackets[1])
  }

  /** @param {number} depth @param {number} step @param {(depth: number) => string} item */
  #block(depth, step, item) {
    const line = () => `\n${' '.repeat(depth + step)}${item(depth + step)}${this.#filler(depth + step)}`
    return this.#properties() + this.#filler(depth) + this.#several(3, line).join('')
  }

  /** @param {number} depth @param {() => string} item */
  #list(depth, item) {
    if (this.#chance(0.5)) return this.#value(depth, () => this.#flow(depth, '[]', item))
    const dashed = (/** @type {number} */ inner) => `-${this.#value(inner, item)}`
    return this.#note('block list', this.#block(depth, this.#pick([0, 2, 2, 4]), dashed))
  }

  #key() {
    if (this.#chance(0.02)) return this.#note('long key', this.#pick(['k', 'é', '🙂']).repeat(this.#keyLength()))
    if (this.#chance(0.85)) return `k${this.#below(50)}`
    const odd = this.#pick([this.#pick(TYPED), this.#inline(2), '', '<<', '? k', '*a ', '__proto__', 'k '])
    return this.#properties().trimStart().replace(/.$/, '$& ') + odd
  }

  /** Around YAML's limit of 1024 characters, however they are counted. */
  #keyLength() {
    return this.#pick([200, 510, 600, 1018, 1022]) + this.#below(6)
  }

  /** @param {number} depth @param {number} levels @returns {string} */
  #inFlow(depth, levels) {
    const item = () => this.#inFlow(depth, levels - 1)
    const pair = () => `${this.#key()}:${this.#chance(0.1) ? '' : this.#value(depth, item)}`
    switch (this.#below(levels > 0 ? 4 : 2)) {
      case 0:
        return this.#inline(depth)
      case 1:
        return this.#note('typed', this.#pick(TYPED))
      case 2:
        return this.#flow(depth, '[]', () => (this.#chance(0.2) ? pair() : this.#value(depth, item)))
      default:
        return this.#flow(depth, '{}', () => (this.#chance(0.1) ? this.#key() : pair()))
    }
  }

  /** Any value, for a key that rolec has no rules about. @param {number} depth @param {number} levels @returns {string} */
  #nested(depth, levels) {
    const pair = (/** @type {number} */ inner) => {
      const key = this.#chance(0.03) ? `? ${this.#key()}\n${' '.repeat(inner)}` : this.#key()
      return `${key}:${this.#nested(inner, levels - 1)}`
    }
    const item = (/** @type {number} */ inner) => {
      if (this.#chance(0.6)) return `-${this.#nested(inner, levels - 1)}`
      return `-${this.#gap()}${this.#chance(0.8) ? pair(inner + 2) : `-${this.#nested(inner + 2, 0)}`}`
    }
    switch (this.#below(levels > 0 ? 6 : 4)) {
      case 0:
        return this.#chance(0.4) ? this.#properties() : this.#value(depth, () => this.#inFlow(depth, 0))
      case 1:
        return this.#value(depth, () => this.#text(depth))
      case 2:
      case 3:
        return this.#value(depth, () => this.#inFlow(depth, Math.min(levels, 2)))
      case 4:
        return this.#note('block list', this.#block(depth, this.#pick([0, 2, 2]), item))
      default:
        return this.#note('block mapping', this.#block(depth, this.#pick([1, 2, 2, 4]), pair))
    }
  }

  /** One small accident, mostly at the edge of a line or a word. @param {string} text */
  #slip(text) {
    const places = this.#pick([/^/gm, /^/gm, /(?<=^ *)(?! )/gm, /$/gm, /\b| /g, /(?:)/gu])
    const at = this.#pick([...text.matchAll(places)])?.index ?? 0
    const put = (/** @type {string} */ added, removed = 0) => text.slice(0, at) + added + text.slice(at + removed)
    const line = (/** @type {string} */ added) => (at === 0 || text[at - 1] === '\n' ? `${added}\n` : `\n${added}`)
    return this.#pick([
      () => this.#note('tab', put('\t', this.#below(2))),
      () => this.#note('tab', put(this.#pick(['\t', ' \t', '\t ']))),
      () => this.#note('lone CR', put('\r', this.#below(2))),
      () => this.#note('odd space', put(this.#pick(ODD_SPACES), this.#below(2))),
      () => this.#note('odd space', put(line(this.#blank() + this.#pick(ODD_SPACES)))),
      () => this.#note('wrong indentation', this.#pick([put(' '), put('  '), put('', 1), put('', 2), put('\n')])),
      () => put(line(this.#blank())),
      () => this.#note('comment', put(line(`${this.#blank()}# note`))),
      () => this.#note('document marker', put(line(this.#pick(['...', '...', '... # end', '--- # a', '%YAML 1.1'])))),
      () => put(this.#pick(MARKS)),
    ])()
  }
}
