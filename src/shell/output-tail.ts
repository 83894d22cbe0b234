/** Keeps the last bytes of a stream of any length. */
export class OutputTail {
  private chunks: Buffer[] = [];
  private heldBytes = 0;
  totalBytes = 0;

  constructor(private readonly maxBytes: number) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.heldBytes += chunk.length;
    this.totalBytes += chunk.length;
    for (let first = this.chunks[0]; first && this.heldBytes - first.length >= this.maxBytes; first = this.chunks[0]) {
      this.heldBytes -= first.length;
      this.chunks.shift();
    }
    // Many tiny chunks cost far more memory than their bytes.
    if (this.chunks.length > 4096) this.chunks = [Buffer.concat(this.chunks)];
  }

  /** An even number of bytes is dropped, so that UTF-16 stays aligned. */
  bytes(): Buffer {
    const kept = this.totalBytes <= this.maxBytes ? this.totalBytes : this.maxBytes - (this.totalBytes % 2);
    return Buffer.concat(this.chunks).subarray(this.heldBytes - kept);
  }
}
