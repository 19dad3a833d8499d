// One cheap win of each kind. CHANGED names the one that is made.
#include <array>
#include <memory>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

#include "report.h"

enum Win { none, shared_strings, field_order, size_class, spare_capacity, large_variant };
#ifdef CHANGED
constexpr Win made = CHANGED;
#else
constexpr Win made = none;
#endif

struct Padded {
  char flag = 0;
  long first = 0;
  char other = 0;
  long second = 0;
};
struct Dense {
  long first = 0;
  long second = 0;
  char flag = 0;
  char other = 0;
};
struct Over {
  std::array<int, made == size_class ? 14 : 15> numbers{};
};
struct Large {
  std::array<long, 30> numbers{};
};
struct Item {
  std::conditional_t<made == shared_strings, const std::string*, std::string> name{};
  std::vector<long> parts;
  std::unique_ptr<Over> over = std::make_unique<Over>();
  std::variant<long, std::conditional_t<made == large_variant, std::unique_ptr<Large>, Large>>
      value;
};

std::unordered_set<std::string> names;
std::vector<Item> items(5000);
std::vector<std::conditional_t<made == field_order, Dense, Padded>> padded(20000);

template <class Own>
void fill(Own& item, int number) {
  const std::string name = "a name that is too long to be short " + std::to_string(number % 100);
  if constexpr (made == shared_strings) {
    item.name = &*names.insert(name).first;
  } else {
    item.name = std::string(name);
  }
  item.parts.reserve(made == spare_capacity ? 3 : 16);
  item.parts.resize(3);
  if (number % 10 != 0) return;
  auto& large = item.value.template emplace<1>();
  if constexpr (made == large_variant) large = std::make_unique<Large>();
}

int main() {  // NOLINT(bugprone-exception-escape)
  int number = 0;
  for (Item& item : items) fill(item, number++);
  report_heap();
}
