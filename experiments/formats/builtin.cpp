#include "experiments/formats/builtin.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "experiments/io/files.hpp"
#include "experiments/io/text.hpp"

namespace minolab {

std::span<const BuiltinFile> builtin_bots() {
    static constexpr std::array kFiles = {
#include "embedded_bots.inc"
    };
    return kFiles;
}

std::span<const BuiltinFile> builtin_rules() {
    static constexpr std::array kFiles = {
#include "embedded_rules.inc"
    };
    return kFiles;
}

std::vector<std::string> names_of(std::span<const BuiltinFile> files) {
    std::vector<std::string> names;
    for (const BuiltinFile& file : files) names.emplace_back(file.name);
    return names;
}

std::map<std::string, SourceFile>& piped_sources() {
    thread_local std::map<std::string, SourceFile> sources;
    return sources;
}

std::string SourceFile::stem() const { return std::filesystem::path(path).stem().string(); }

bool is_builtin(std::string_view name, std::span<const BuiltinFile> files) {
    return std::ranges::any_of(files, [&](const BuiltinFile& file) { return same_name(file.name, name); });
}

SourceFile find_source(const std::string& name_or_path, std::span<const BuiltinFile> builtins, std::string_view kind) {
    std::error_code ignored;
    if (!is_builtin(name_or_path, builtins) &&
        (name_or_path.find_first_of("/.") != std::string::npos || std::filesystem::exists(name_or_path, ignored))) {
        SourceFile file{name_or_path, read_text_file(name_or_path)};
        if (!std::filesystem::is_regular_file(name_or_path, ignored)) piped_sources()[name_or_path] = file;
        return file;
    }
    const BuiltinFile& file = builtins[find_name(name_or_path, names_of(builtins), kind)];
    return {std::string(file.name), std::string(file.text)};
}

}  // namespace minolab
