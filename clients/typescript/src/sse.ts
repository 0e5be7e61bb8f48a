/** Reading Server-Sent Events from `fetch`. Node has no `EventSource`, and a browser's cannot send a header. */

export interface Block {
  event?: string;
  id?: string;
  data?: string;
}

/** A block that the connection cuts short is never given, so its `id` is not resumed from. */
export async function* blocks(next: () => Promise<ReadableStreamReadResult<Uint8Array>>): AsyncGenerator<Block> {
  const decoder = new TextDecoder();
  let block: Block = {};
  let rest = "";
  for (let chunk = await next(); !chunk.done; chunk = await next()) {
    const lines = (rest + decoder.decode(chunk.value, { stream: true })).split(/\r?\n/);
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const [, field, value = ""] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
      if (line === "") {
        yield block;
        block = {};
      } else if (field === "data") {
        block.data = block.data === undefined ? value : `${block.data}\n${value}`;
      } else if (field === "event" || field === "id") {
        block[field] = value;
      }
    }
  }
}
