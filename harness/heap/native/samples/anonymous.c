// Anonymous structs and unions: in a location, in a token's own numbers, and in a node's cases.
// It is both C and C++.
#include <stdint.h>
#include <stdlib.h>

#include "report.h"

typedef struct Location {
#ifdef CHANGED
  uint32_t start, end;
#else
  const char* filename;
  union {
    struct {
      int line, first_column, last_column;
    };
    struct {
      size_t offset;
    };
  };
#endif
} Location;

typedef struct Decl {
  struct Decl* next;
  Location loc;
  long value;
} Decl;

typedef struct Token {
  struct Token* next;
  int kind, flags;
#ifdef CHANGED
  uint32_t start, end;
#else
  const char* file;
  union {
    struct {
      int line, column;
    };
    long offset;
  };
  struct {
    int end_line, end_column;
  };
#endif
} Token;

// Its `index` and its `length` are no part of its location.
typedef struct Node {
  struct Node* next;
  int kind, flags;
#ifdef CHANGED
  uint32_t start, end;
#else
  long line, column, end_line, end_column;
#endif
  union {
    long index;
    struct {
      double weight;
      long length;
    };
  };
} Node;

Decl* decls;
Token* tokens;
Node* nodes;

int main(void) {
  for (int at = 0; at < 2000; ++at) {
    Decl* decl = (Decl*)calloc(1, sizeof *decl);
    decl->next = decls, decls = decl;
    Token* token = (Token*)calloc(1, sizeof *token);
    token->next = tokens, tokens = token;
    Node* node = (Node*)calloc(1, sizeof *node);
    node->next = nodes, nodes = node;
  }
  report_heap();
}
