// locbench's side of agent/protocol.hpp: the folder that it shares with the agents of one run.
#pragma once

#include "harness/heap/managed/agent/protocol.hpp"
#include "harness/heap/managed/runtime.hpp"

namespace locbench {

/// Only its owner can enter it.
class AgentFolder {
 public:
  AgentFolder(const ManagedRuntime& runtime, agent::Mode mode);
  AgentFolder(const AgentFolder&) = delete;
  AgentFolder& operator=(const AgentFolder&) = delete;
  ~AgentFolder();

  /// In the new process.
  void put_in_environment() const;

  std::filesystem::path path;
  agent::Control* control = nullptr;

 private:
  void remove() const;

  const ManagedRuntime& runtime_;
  MemoryFile library_;
};

}  // namespace locbench
