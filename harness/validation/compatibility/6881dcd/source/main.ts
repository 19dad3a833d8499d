const sizes: Array<Size> = [{ width: 2, height: 3 }, { width: 5, height: 8 }];
let total: number | null = 0;
for (const size of sizes) {
  total = total + area(size);
  console.log(label(size, "µm²"));
}
