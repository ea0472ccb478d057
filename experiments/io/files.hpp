// Reading what users wrote, and writing so that a crash never leaves half a file.
#pragma once

#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace minolab {

/// Bot, rules, board and weight files.
inline constexpr std::size_t kLargestInput = std::size_t{1} << 20U;
/// Results and checkpoints.
inline constexpr std::size_t kLargestResult = std::size_t{1} << 30U;
/// Tables and lists within each other, in TOML and JSON.
inline constexpr std::size_t kDeepestNesting = 32;
/// In bytes.
inline constexpr std::size_t kLongestKey = 200;

std::string read_bytes(const std::string& path, std::size_t largest);
/// With a limit that depends on how the file starts.
std::string read_bytes(const std::string& path, const std::function<std::size_t(std::string_view)>& limit_for);
/// The text as UTF-8 with \n for line ends, whether it was saved with a byte-order mark, as UTF-16, or with CRLF or CR.
std::string read_text_file(const std::string& path, std::size_t largest = kLargestInput);
/// The same, of bytes that were read from there.
std::string text_in(std::string bytes, const std::string& path);

/// Throws InputError unless `write_atomically` has a good chance. Changes nothing.
void check_writable(const std::string& path);

/// Afterwards the file is wholly old or wholly new, even if the power fails. Throws std::system_error.
/// A caller that has the file to itself can pass a fixed `suffix` for the temporary, so that kills leave no litter.
void write_atomically(const std::string& path, std::string_view content, std::string_view suffix = {});

/// The same, for content that is too large to hold as one string.
void write_atomically(const std::string& path, const std::function<void(std::FILE*)>& write, std::string_view suffix);

/// The file that the path leads to, through any links. It need not exist yet.
std::string real_path(const std::string& path);
/// Whether the two name one file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

}  // namespace minolab
