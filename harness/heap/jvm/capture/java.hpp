// How a program on the JVM is known and started. The agent uses only the name.
#pragma once

#include <string_view>

namespace locbench {

struct ManagedRuntime;

namespace java {

inline constexpr std::string_view name = "Java";

const ManagedRuntime& runtime();

}  // namespace java
}  // namespace locbench
