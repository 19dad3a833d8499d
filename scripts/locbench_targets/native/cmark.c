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

int main(int words, char** list) {
  if (words != 2) return 2;
  static cmark_node* trees[most_files];
  int count = 0;
  size_t size = 0;
  for (char* text; (text = next_text(list[1], &size)) != NULL;) {
    cmark_parser* parser = cmark_parser_new_with_mem(CMARK_OPT_SOURCEPOS, ALLOCATOR());
    cmark_parser_feed(parser, text, size);
    trees[count++] = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    free(text);
  }
  print_heap(heap_in_use() - unused_in_arena());
  for (int at = 0; at < count; ++at) cmark_node_free(trees[at]);
  cmark_arena_reset();
}
