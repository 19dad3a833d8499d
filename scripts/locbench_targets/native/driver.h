// What the drivers in C and C++ share. Each parses its arguments' files, keeps all trees, prints the
// bytes that glibc has in use, and frees the trees as a compiler would.
#pragma once

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/// With a zero after it.
static char* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fseek(file, 0, SEEK_END) != 0) exit(2);
  *size = (size_t)ftell(file);
  rewind(file);
  char* text = (char*)calloc(*size + 1, 1);
  if (text == NULL || fread(text, 1, *size, file) != *size) exit(2);
  fclose(file);
  return text;
}

static size_t heap_in_use(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

static void print_heap(size_t bytes) { fprintf(stderr, "heap in use: %zu\n", bytes); }
