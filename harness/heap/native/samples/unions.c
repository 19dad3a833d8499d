// A union whose tag isn't named after its members, and whose pointers all lead to blocks that could
// be each other's.
#include <stdlib.h>
#include <string.h>

#include "report.h"

#ifdef CHANGED
typedef unsigned Loc;
#else
typedef struct {
  const char* file;
  int line, column, end_line, end_column;
} Loc;
#endif

typedef struct Node {
  enum { ONE, TWO, THREE } kind;
  Loc loc;
  union {
    struct {
      struct Node *left, *right;
    } pair;
    struct Arguments* arguments;
    char* name;
  } as;
} Node;

typedef struct Arguments {
  Loc paren;
  long count;
  Node* values[];
} Arguments;

Node* roots[3000];

Node* parse(int depth) {
  Node* node = calloc(1, sizeof *node);
  node->kind = depth == 0 ? ONE : rand() % 2 ? TWO : THREE;
  if (node->kind == ONE) node->as.name = strdup("a name");
  if (node->kind == TWO)
    node->as.pair.left = parse(depth - 1), node->as.pair.right = parse(depth - 1);
  if (node->kind != THREE) return node;
  const int count = rand() % 5;
  Arguments* arguments = node->as.arguments = calloc(1, sizeof *arguments + count * sizeof(Node*));
  while (arguments->count < count) {
    arguments->values[arguments->count] = parse(depth - 1);
    ++arguments->count;
  }
  return node;
}

int main(void) {
  for (int at = 0; at < 3000; ++at) roots[at] = parse(2);
  report_heap();
}
