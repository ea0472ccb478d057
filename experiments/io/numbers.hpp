// Numbers as people write and read them. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace minolab {

/// Above any run that could finish, and low enough that sums of counts cannot overflow.
inline constexpr std::uint64_t kLargestCount = 1'000'000'000'000'000'000;

/// 1000000, 1_000_000, 1,000,000, 1e6 or 1M.
std::uint64_t parse_count(std::string_view text, std::uint64_t low = 1, std::uint64_t high = kLargestCount);
int parse_int(std::string_view text, int low, int high);

/// Any finite decimal.
double parse_number(std::string_view text);
double parse_number(std::string_view text, double low, double high);

/// 50ms, 30s, 5m or 8h; a bare number is seconds.
double parse_seconds(std::string_view text);

/// 1,234,567
std::string with_commas(std::uint64_t count);
/// Three significant digits: 0.0123, 45.6, 7,890, 1.23 M.
std::string brief(double value);
/// Three significant digits and a unit: 250 ns, 1.5 ms, 12 s, 3.2 h.
std::string brief_time(double seconds);

}  // namespace minolab
