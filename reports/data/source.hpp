// What a report is made from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "reports/data/json.hpp"

namespace minolab::reports {

struct Source {
    std::string name;  ///< Its path, as the page and errors should call it.
    Json json{};

    /// Throws UnusableFile, naming the file.
    static Source parse(std::string name, std::string_view text) {
        Source source{std::move(name)};
        try {
            source.json = Json::parse(text);
        } catch (const UnusableFile& error) {
            source.refuse(error.what());
        }
        return source;
    }

    [[noreturn]] void refuse(const std::string& problem) const {
        throw UnusableFile(name + ": " + problem + "; a report takes what --out, --record or --benchmark_out saved");
    }
};

struct ReportOptions {
    /// The name of the source that profiles are compared with. By default the first profile.
    std::string baseline{};
    /// The move at which a replay opens, and around which it keeps each term's share however long the game is.
    std::uint64_t focus = 1;
    /// The kept death that is shown first, from 1.
    std::uint64_t death = 1;
};

}  // namespace minolab::reports
