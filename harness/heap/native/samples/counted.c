// Strings of all lengths, each behind a count of references. Only the counts are pointed to.
#include <stdlib.h>
#include <string.h>

#include "report.h"

typedef struct {
  int references;
} Count;

typedef struct {
  Count count;
  unsigned length;
  char text[];
} String;

Count *values[2000], *stale;

__attribute__((noinline)) Count* new_string(unsigned length) {
  String* string = malloc(sizeof *string + length + 1);
  *string = (String){{1}, length};
  memset(string->text, 'a', length);
  string->text[length] = '\0';
  return &string->count;
}

int main(void) {
  for (int at = 0; at < 2000; ++at) values[at] = new_string(at);
  // As if a freed string had been there.
  stale = values[1999] + 100;
  report_heap();
}
