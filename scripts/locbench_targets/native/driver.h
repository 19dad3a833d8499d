// What the drivers in C and C++ share. Each parses the files that its argument lists, keeps all
// trees, prints the bytes that glibc has in use, and frees the trees as a compiler would.
#pragma once

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { most_files = 1 << 16 };
static char path[4096];

/// Of the list's next file, with a zero after it. Null after the last.
static char* next_text(const char* list_path, size_t* size) {
  static FILE* list;
  if (list == NULL) list = fopen(list_path, "r");
  if (list == NULL || fscanf(list, " %4095[^\n]", path) != 1) return NULL;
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
