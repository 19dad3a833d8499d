// A compiler in C that never frees. Its first argument says how it behaves, and the next is a file
// to read. It makes 4 * COUNT tokens, and loses half of them.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"

#ifndef COUNT
#define COUNT 5000
#endif

typedef enum { LEAF, LIST } Kind;

typedef struct Token Token;
struct Token {
  Kind kind;
#ifdef FIELD
  char extra;
#endif
  Token* next;
#ifdef CHANGED
  unsigned start, end;
#else
  long line, column, end_line, end_column;
#endif
};

typedef struct {
  long length;
  char text[];
} Name;

typedef struct Node {
  Kind kind;
  union {
    struct {
      Token* token;
      Name* name;
    } leaf;
    struct {
      long count;
      struct Node** children;
    } list;
  } as;
} Node;

Node* root;
static char *arena, *arena_end;

__attribute__((noinline)) static void* allocate(size_t bytes) {
  if (arena == NULL) return calloc(1, bytes);
  return (arena_end += (bytes + 7) / 8 * 8) - (bytes + 7) / 8 * 8;
}

__attribute__((noinline)) static Token* new_token(Token* next) {
  Token* token = allocate(sizeof *token);
  token->next = next;
  return token;
}

__attribute__((noinline)) static Node* new_leaf(int number) {
  Node* node = allocate(sizeof *node);
  node->as.leaf.token = new_token(new_token(NULL));
  node->as.leaf.name = allocate(sizeof(Name) + 24);
  node->as.leaf.name->length = sprintf(node->as.leaf.name->text, "SECRET%d", number);
  if (arena == NULL) new_token(new_token(NULL));
  return node;
}

void* parse(void* result) {
  Node* list = allocate(sizeof *list);
  list->kind = LIST;
  list->as.list.children = allocate(COUNT * sizeof(Node*));
  while (list->as.list.count < COUNT) {
    list->as.list.children[list->as.list.count] = new_leaf((int)list->as.list.count);
    ++list->as.list.count;
  }
  return *(Node**)result = list;
}

static void* churn(void* unused) {
  for (int round = 0; round < 40; ++round) {
    Token* last = NULL;
    for (int at = 0; at < COUNT; ++at) last = new_token(last);
    for (Token* next; last != NULL; last = next) next = last->next, free(last);
  }
  return unused;
}

void* volatile opaque[COUNT];

__attribute__((noinline)) static void hide(void) {
  for (int at = 0; at < COUNT; ++at) opaque[at] = memset(malloc(200), 0xEE, 200);
}

int main(int count, char** words) {
  const char* mode = count > 1 ? words[1] : "";
  FILE* input = count > 2 ? fopen(words[2], "r") : NULL;
  if (input != NULL && fgetc(input) != EOF) fclose(input);
  int ends[2];
  const pid_t worker = strcmp(mode, "worker") == 0 && pipe(ends) == 0 ? fork() : 0;
  if (worker != 0)
    return read(ends[0], ends, 1) != 1 || kill(worker, SIGKILL) != 0 || wait(NULL) < 0;
  if (strcmp(mode, "arena") == 0)
    arena = arena_end = mmap(NULL, 1L << 30, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (strcmp(mode, "threads") == 0 || strcmp(mode, "churn") == 0) {
    static Node* trees[4];
    pthread_t threads[4];
    for (int at = 0; at < 4; ++at)
      pthread_create(&threads[at], NULL, *mode == 'c' ? churn : parse, &trees[at]);
    for (int at = 0; at < 4; ++at) pthread_join(threads[at], NULL);
  } else {
    parse(&root);
  }
  if (strcmp(mode, "opaque") == 0 || strcmp(mode, "frees") == 0) hide();
  if (arena != NULL) fprintf(stderr, "in use: %zu\n", (size_t)(arena_end - arena));
  if (arena == NULL) report_heap();
  for (int at = 0; at < COUNT && strcmp(mode, "frees") == 0; ++at) free(opaque[at]);
  if (strcmp(mode, "crash") == 0) raise(SIGSEGV);
  if (strcmp(mode, "worker") == 0 && write(ends[1], "", 1) == 1) usleep(200000);
  while (strcmp(mode, "serve") == 0) pause();
  if (strcmp(mode, "exec") == 0) execlp("true", "true", NULL);
  if (strcmp(mode, "fails") == 0) _exit(1);
  return 0;
}
