// ml-matrix allocates an array for each row, which would be most of the surrogate's time. These work in place on one
// flat array that holds a lower triangle row by row.

export function rowStart(row: number): number {
  return (row * (row + 1)) / 2;
}

/** The sum of products of `length` items of `a` from `aStart` and of `b` from 0. */
export function dot(a: Float64Array, aStart: number, b: Float64Array, length: number): number {
  let even = 0;
  let odd = 0;
  let index = 0;
  for (; index + 1 < length; index += 2) {
    even += (a[aStart + index] as number) * (b[index] as number);
    odd += (a[aStart + index + 1] as number) * (b[index + 1] as number);
  }
  return even + odd + (index < length ? (a[aStart + index] as number) * (b[index] as number) : 0);
}

/** Replaces a symmetric matrix by L, where L Lᵀ is the matrix. No pivot falls below `floor`, whatever the rounding. */
export function factorise(matrix: Float64Array, size: number, floor: number): void {
  for (let row = 0; row < size; row++) {
    const line = matrix.subarray(rowStart(row), rowStart(row + 1));
    solveLower(matrix, line, row);
    line[row] = Math.sqrt(Math.max(floor, (line[row] as number) - dot(line, 0, line, row)));
  }
}

/** Replaces the first `size` items of the vector by L⁻¹ times them. */
export function solveLower(factor: Float64Array, vector: Float64Array, size: number): void {
  for (let row = 0, start = 0; row < size; start += ++row) {
    vector[row] = ((vector[row] as number) - dot(factor, start, vector, row)) / (factor[start + row] as number);
  }
}

/** Replaces the first `size` items of the vector by L⁻ᵀ times them. */
export function solveUpper(factor: Float64Array, vector: Float64Array, size: number): void {
  for (let row = size - 1; row >= 0; row--) {
    const start = rowStart(row);
    const value = (vector[row] as number) / (factor[start + row] as number);
    vector[row] = value;
    for (let column = 0; column < row; column++)
      (vector[column] as number) -= value * (factor[start + column] as number);
  }
}

/** The lower triangle of the inverse of L Lᵀ. */
export function invert(factor: Float64Array, size: number): Float64Array {
  const inverse = new Float64Array(rowStart(size));
  // Column j of L⁻¹ is zero above row j, and is kept from there down.
  const columns = Array.from({ length: size }, (_, column) => new Float64Array(size - column));
  columns.forEach((entries, column) => {
    for (let row = column; row < size; row++) {
      const start = rowStart(row);
      const rest = Number(row === column) - dot(factor, start + column, entries, row - column);
      entries[row - column] = rest / (factor[start + row] as number);
    }
    for (let other = 0, start = rowStart(column); other <= column; other++) {
      inverse[start + other] = dot(columns[other] as Float64Array, column - other, entries, size - column);
    }
  });
  return inverse;
}
