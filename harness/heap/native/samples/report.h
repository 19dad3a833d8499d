// Each sample prints what glibc has in use once its trees are whole. With CHANGED, it is built with
// the change that a test predicts.
#pragma once

#include <malloc.h>
#include <stdio.h>

static void report_heap(void) {
  const struct mallinfo2 heap = mallinfo2();
  fprintf(stderr, "in use: %zu\n", heap.uordblks + heap.hblkhd);
}
