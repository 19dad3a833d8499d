// A forked process that shares the parent's corpus, and whose crash or hang the parent survives.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <sys/types.h>

namespace locbench {

/// The other end is gone, or silent. The message says how.
struct ChildLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One end of a socket pair. It carries plain values, the standard containers and wrappers, and
/// structs that tie their members in `parts()`.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  int descriptor() const { return descriptor_; }

  template <class T>
  void send(const T& value) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      write(&value, sizeof value);
    } else if constexpr (requires(T other) { other.parts(); }) {
      std::apply([&](const auto&... parts) { (send(parts), ...); }, const_cast<T&>(value).parts());
    } else if constexpr (requires { value.has_value(); }) {
      send(value.has_value());
      if (value) send(*value);
    } else if constexpr (requires { value.index(); }) {
      send(value.index());
      std::visit([&](const auto& alternative) { send(alternative); }, value);
    } else if constexpr (requires { typename T::mapped_type; }) {
      send(value.size());
      for (const auto& entry : value) send(entry.first), send(entry.second);
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      send(value.size());
      write(value.data(), value.size() * sizeof value[0]);
    } else {
      send(value.size());
      for (const auto& element : value) send(element);
    }
  }

  template <class T>
  void receive(T& value) const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      read(&value, sizeof value);
    } else if constexpr (requires { value.parts(); }) {
      std::apply([&](auto&... parts) { (receive(parts), ...); }, value.parts());
    } else if constexpr (requires { value.has_value(); }) {
      if (receive<bool>()) receive(value.emplace());
    } else if constexpr (requires { value.index(); }) {
      [&, index = receive<size_t>()]<size_t... All>(std::index_sequence<All...>) {
        ((index == All ? receive(value.template emplace<All>()) : void()), ...);
      }(std::make_index_sequence<std::variant_size_v<T>>());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto left = receive<size_t>(); left > 0; --left) {
        receive(value[receive<typename T::key_type>()]);
      }
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      value.resize(receive<size_t>());
      read(value.data(), value.size() * sizeof value[0]);
    } else {
      value.resize(receive<size_t>());
      for (auto& element : value) receive(element);
    }
  }

  template <class T>
  T receive() const {
    T value{};
    receive(value);
    return value;
  }

 private:
  void write(const void* bytes, size_t size) const;
  void read(void* bytes, size_t size) const;

  int descriptor_;
};

/// A fork that runs `body` and ends. It is killed when the parent dies.
pid_t start_process(const std::function<void()>& body);

/// Such a fork, which is also killed when this is destroyed, with its process group if it has made
/// one.
class Process {
 public:
  explicit Process(const std::function<void()>& body);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The status as `waitpid` gives it.
  int wait();
  /// Nothing if the process is still running after `limit`.
  std::optional<int> wait(std::chrono::seconds limit);

 private:
  bool has_ended(int wait_options);

  pid_t id_ = 0;
  int status_ = 0;
};

/// A Process with a Channel to its parent.
class Child {
 public:
  explicit Child(const std::function<void(Channel&)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  template <class T>
  void send(const T& value) {
    guard([&] { channel_.send(value); });
  }

  template <class T>
  T receive(std::chrono::seconds limit) {
    T value{};
    await(limit);
    guard([&] { channel_.receive(value); });
    return value;
  }

  /// Waits for a process that sends nothing. Throws ChildLost unless it ends with status 0.
  void finish(std::chrono::seconds limit);

 private:
  /// Waits for the process to end, and says how it did.
  std::string reap();
  void await(std::chrono::seconds limit) const;
  /// Adds to a ChildLost how the process ended.
  void guard(const std::function<void()>& exchange);

  Channel channel_{-1};
  std::optional<Process> process_;
  uint64_t kills_before_;
};

}  // namespace locbench
