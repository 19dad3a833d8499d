// Takes its input, or its memory, in the way that each pair of arguments names.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct Node {
  struct Node* next;
  int kind, line, column, end_line, end_column;
}* last;

static void add(struct Node* node) {
  *node = (struct Node){last, 1, 1, 1, 1, 1};
  last = node;
}

int main(int count, char** words) {
  char byte;
  for (char** word = words + 1; word + 1 < words + count; word += 2) {
    const char *how = word[0], *what = word[1];
    if (!strcmp(how, "opens")) fclose(fopen(what, "r")), open(what, O_RDONLY);
    if (!strcmp(how, "streams")) fgetc(fopen(what, "r"));
    if (!strcmp(how, "preads")) pread(open(what, O_RDONLY), &byte, 1, 0);
    if (!strcmp(how, "maps")) mmap(NULL, 1, PROT_READ, MAP_PRIVATE, open(what, O_RDONLY), 0);
    if (!strcmp(how, "stdin")) !strcmp(what, "stream") ? getchar() : read(0, &byte, 1);
    for (int left = strcmp(how, "pages") ? 0 : atoi(what); left > 0; --left)
      add(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  }
  for (int left = 5000; left > 0; --left) add(malloc(sizeof *last));
}
