/** Both count from 0, and the column counts UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  positionAt(offset: number): Position {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: offset - this.startOf(low) };
  }

  offsetAt({ line, column }: Position): number {
    return this.startOf(line) + Math.max(0, Math.min(column, this.textOf(line).length));
  }

  startOf(line: number): number {
    return this.starts[Math.max(line, 0)] ?? this.text.length;
  }

  /** Without its line end. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1)).replace(/\r?\n$/, '');
  }
}
