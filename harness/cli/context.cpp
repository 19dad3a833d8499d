#include "harness/cli/context.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include "corpora/input/load.hpp"
#include "corpora/tape/reader.hpp"
#include "harness/cli/build_facts.hpp"
#include "harness/measure/meters/cpu_model.hpp"
#include "layouts/parts/kernel.hpp"

namespace locbench {
namespace {

std::string operating_system() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {}, glibc {}", system.sysname, system.machine, gnu_get_libc_version());
}

}  // namespace

Context machine_context() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  return {{"version", std::string(build_facts::version)},
          {"cpu", cpu_model(cpuinfo)},
          {"cores", uint64_t{std::thread::hardware_concurrency()}},
          {"os", operating_system()},
          {"confidence", confidence}};
}

Context build_context() {
  Context context{{"compiler", std::string(build_facts::compiler)},
                  {"flags", std::string(build_facts::flags)},
                  {"kernel", std::string(kernel::name)}};
  context.merge(machine_context());
  return context;
}

void add_corpus(Results& results, Corpus& corpus) {
  const std::string wanted = corpus.name;
  for (int number = 2; std::ranges::count(results.corpora, corpus.name, &CorpusFacts::name) > 0;
       ++number) {
    corpus.name = fmt::format("{}-{}", wanted, number);
  }
  results.corpora.push_back({corpus.name, corpus.description, corpus.generated, corpus.digest,
                             corpus.files.size(), corpus.bytes, corpus.lines, corpus.tokens,
                             corpus.nodes});
  CorpusFacts& facts = results.corpora.back();
  facts.profile = profile_of(corpus);
  if (corpus.tape) {
    facts.normalised = corpus.tape->changes.named();
    return;
  }
  UnclosedFiles unclosed;
  for (const SourceFile& file : corpus.files) {
    ++facts.languages[file.language->name];
    unclosed.add(file);
  }
  facts.unclosed_files = unclosed.count;
  facts.first_unclosed = unclosed.first;
}

}  // namespace locbench
