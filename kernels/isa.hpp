// Which instruction sets this build and this CPU can run.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace minolab {

/// Within one CPU family, later is faster.
enum class Isa : std::uint8_t { Scalar, Sse42, Avx2, Avx512, Neon };

inline constexpr std::array kAllIsas = {Isa::Scalar, Isa::Sse42, Isa::Avx2, Isa::Avx512, Isa::Neon};

std::string_view name_of(Isa isa);

/// Why the ISA cannot run here, or nothing if it can.
std::string_view obstacle_to(Isa isa);

inline bool is_available(Isa isa) { return obstacle_to(isa).empty(); }

Isa best_isa();

}  // namespace minolab
