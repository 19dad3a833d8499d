// Symbols, lists and strings in the pages of an arena. HEADER is the type of the size that stands
// before each, if any, SIZE its value, and GRANULE what each is rounded up to. Nothing points to
// half of them.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The size of a token without CHANGED.
enum { token_bytes = 120 };
enum { count = 2000, page_bytes = 1 << 16 };

#ifdef CHANGED
typedef uint32_t Loc;
#else
typedef struct {
  int line, column, end_line, end_column, file;
} Loc;
#endif

typedef struct Symbol {
  struct Symbol* next;
  int* uses;
  Loc loc;
  char name[];
} Symbol;

typedef struct {
  int kind;
  Loc loc;
  int flags[24];
} Token;

Symbol* symbols;
Token* tokens[count];
static char *next, *end;
static size_t used;

__attribute__((noinline)) static void* allocate(size_t bytes) {
#ifdef HEADER
  const size_t header = sizeof(HEADER);
#else
  const size_t header = 0;
#endif
  const size_t step = (header + bytes + GRANULE - 1) / GRANULE * GRANULE;
  if (step > (size_t)(end - next)) {
    next = calloc(1, page_bytes);
    end = next + page_bytes;
    // The page's own header.
    next += 16;
  }
#ifdef HEADER
  *(HEADER*)next = SIZE;
#endif
  used += step;
  next += step;
  return next - step + header;
}

static Symbol* new_symbol(int length) {
  Symbol* symbol = allocate(sizeof *symbol + length + 1);
  memset(symbol->name, 'n', length);
  symbol->next = symbols;
  // As large as some symbols.
  symbol->uses = allocate(16 * sizeof(int));
  for (int at = 0; at < 16; ++at) symbol->uses[at] = 'A' + at;
  return symbol;
}

int main(void) {
  for (int at = 0; at < count; ++at) {
    tokens[at] = allocate(sizeof(Token));
    tokens[at]->kind = 1;
    symbols = new_symbol(at % 40);
    new_symbol(at % 40);
    strcpy(allocate(200), "a string that was outgrown");
    // Nothing tells the types of these three.
    int* codes = allocate(100 * sizeof(int));
    for (int index = 0; index < 100; ++index) codes[index] = 'A' + index % 26;
    allocate(token_bytes);
    *(void**)allocate(token_bytes) = symbols;
  }
  // As if the page had been used further before.
  memset(next, 0x01, 1024);
  fprintf(stderr, "in use: %zu\n", used);
}
