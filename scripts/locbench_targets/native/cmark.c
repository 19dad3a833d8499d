#include "cmark-gfm.h"
#include "driver.h"

// An arena grows in steps of megabytes, so what counts is the part of it that is in use.
#include "arena.c"

static size_t unused_in_arena(void) {
  size_t bytes = 0;
  for (const struct arena_chunk* chunk = A; chunk != NULL; chunk = chunk->prev)
    bytes += chunk->sz - chunk->used;
  return bytes;
}

int main(int count, char** paths) {
  cmark_node** trees = calloc((size_t)count, sizeof *trees);
  for (int at = 1; at < count; ++at) {
    size_t size = 0;
    char* text = read_file(paths[at], &size);
    cmark_parser* parser = cmark_parser_new_with_mem(CMARK_OPT_SOURCEPOS, ALLOCATOR());
    cmark_parser_feed(parser, text, size);
    trees[at] = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    free(text);
  }
  print_heap(heap_in_use() - unused_in_arena());
  for (int at = 1; at < count; ++at) cmark_node_free(trees[at]);
  cmark_arena_reset();
  free(trees);
}
