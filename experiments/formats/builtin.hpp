// The bot, rules and net files that are embedded in the program, and finding a file by name or path.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minolab {

struct BuiltinFile {
    std::string_view name;
    std::string_view text;
};

std::span<const BuiltinFile> builtin_bots();
std::span<const BuiltinFile> builtin_rules();
std::span<const BuiltinFile> builtin_nets();

std::vector<std::string> names_of(std::span<const BuiltinFile> files);
bool is_builtin(std::string_view name, std::span<const BuiltinFile> files);

struct OwnCode;  // search/searcher/bot_spec.hpp

struct SourceFile {
    std::string path;  ///< Or the built-in's name.
    std::string text;
    std::shared_ptr<const OwnCode> code{};  ///< Of a bot that a program has added.

    /// The file's name without its folder and extension.
    std::string stem() const;
};

/// A built-in of this name, else the file at this path.
SourceFile find_source(const std::string& name_or_path, std::span<const BuiltinFile> builtins, std::string_view kind);
/// What that last read from each pipe on this thread, by path: a pipe cannot be read again.
std::map<std::string, SourceFile>& piped_sources();

}  // namespace minolab
