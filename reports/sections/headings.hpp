// Headings that say what a section is about, and tell it from the others of its page.
#pragma once

#include <string>
#include <vector>

#include "reports/data/source.hpp"

namespace minolab::reports {

struct Heading {
    std::string text;
    /// What else could tell it apart, the most telling first.
    std::vector<std::string> traits{};
};

/// Such as "Sweep: dt10 and dt20 on 10x5, with hold".
Heading heading_of(std::string_view kind, const Source& source);

/// Headings that are alike gain the traits in which they differ, until none is like another.
std::vector<std::string> told_apart(std::vector<Heading> headings);

/// The rules that all of a result's bots played under. Of a grid's, a key in which the rows differ reads as empty.
std::string shared_rule(const Json& config, std::string_view key);

}  // namespace minolab::reports
