// Sizes are in µm.
type Size = { width: number; height: number };
function area(size: Size): number {
  return size.width * size.height;
}
function label(size: Size, unit: string): string {
  return `📐 ${area(size)} ${unit}`;
}
