#include "reports/sections/headings.hpp"

#include <algorithm>

#include "reports/drawing/palette.hpp"
#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

void add_once(std::vector<std::string>& list, const std::string& text) {
    if (!text.empty() && std::ranges::count(list, text) == 0) list.push_back(text);
}

/// Such as "a, b and c", or "a, b, c and 4 more".
std::string in_words(std::vector<std::string> parts) {
    constexpr std::size_t kMost = 4;
    if (parts.size() > kMost) {
        parts[kMost - 1] = fmt::format("{} more", parts.size() - kMost + 1);
        parts.resize(kMost);
    }
    if (parts.size() < 2) return join(parts);
    const std::string last = parts.back();
    parts.pop_back();
    return join(parts) + " and " + last;
}

/// Those parts of a configuration that have a bot.
std::vector<Json> setups_in(const Json& config) {
    for (const char* key : {"rows", "entrants", "bots"}) {
        if (config[key].at(0).exists()) return config[key].items();
    }
    return {config};
}

std::vector<std::string> bots_in(const Json& result) {
    std::vector<std::string> bots;
    for (const Json& setup : setups_in(result["config"])) {
        const Json name = setup["bot"]["name"].exists() ? setup["bot"]["name"] : setup["name"];
        add_once(bots, shortened(bot_in(name.text()), 40));
    }
    return bots;
}

/// The options of the search in which two settings of one bot differ.
std::vector<std::string> varied_in(const std::vector<Json>& setups) {
    std::vector<std::string> varied;
    const auto name_of = [](const Json& setup) { return setup["bot"]["name"].text(); };
    for (const Json& setup : setups) {
        const Json first = (*std::ranges::find(setups, name_of(setup), name_of))["bot"]["search"];
        for (auto [key, value] : setup["bot"]["search"].members()) {
            if (value.text() == first[key].text()) continue;
            std::ranges::replace(key, '_', ' ');
            add_once(varied, key);
        }
    }
    std::ranges::sort(varied);
    return varied;
}

std::string labelled(std::string_view label, const std::string& value) {
    return value.empty() ? "" : fmt::format("{} {}", label, value);
}

/// Such as "depth 1 to 8".
std::string range_of(const std::vector<Json>& setups, std::string_view key, std::string_view label) {
    std::vector<double> values;
    for (const Json& setup : setups) {
        if (const Json value = setup["bot"]["search"][key]; value.is_number()) values.push_back(value.number());
    }
    if (values.empty()) return "";
    const auto [low, high] = std::ranges::minmax(values);
    return labelled(label, readable(low) + (low == high ? "" : " to " + readable(high)));
}

}  // namespace

std::string shared_rule(const Json& config, std::string_view key) {
    if (config["rules"].exists()) return config["rules"][key].text();
    std::vector<std::string> values;
    for (const Json& row : config["rows"].items()) add_once(values, row["rules"][key].text());
    return values.size() == 1 ? values[0] : "";
}

Heading heading_of(std::string_view kind, const Source& source) {
    const Json config = source.json["config"];
    const std::string bots = in_words(bots_in(source.json));
    const std::string rules = shared_rule(config, "name");
    const std::string size = shared_rule(config, "size");
    std::string text = bots.empty() ? std::string(kind) : fmt::format("{}: {}", kind, bots);
    if (!size.empty()) text += " on " + size;
    if (!rules.empty() && rules != "classic") text += fmt::format(", {} rules", rules);
    // Everyone knows that the guideline has a hold.
    if (const std::string hold = shared_rule(config, "hold"); hold == (rules == "guideline" ? "false" : "true"))
        text += hold == "true" ? ", with hold" : ", without hold";

    const std::vector<Json> setups = setups_in(config);
    const std::string garbage = shared_rule(config, "garbage_every");
    return {
        text,
        {labelled("preview", shared_rule(config, "preview")), labelled("randomiser", shared_rule(config, "randomiser")),
         garbage == "0" ? "" : labelled("garbage every", garbage), labelled("by", in_words(varied_in(setups))),
         range_of(setups, "depth", "depth"), range_of(setups, "nodes", "nodes"),
         labelled("objective", source.json["objective"].text()), labelled("method", source.json["method"].text()),
         labelled("seed", config["seed"].text()), source.name.substr(source.name.rfind('/') + 1), source.name}};
}

std::vector<std::string> told_apart(std::vector<Heading> headings) {
    std::size_t most_traits = 0;
    std::vector<std::string> texts;
    for (const Heading& heading : headings) {
        most_traits = std::max(most_traits, heading.traits.size());
        texts.push_back(heading.text);
    }
    for (Heading& heading : headings) heading.traits.resize(most_traits);
    for (std::size_t trait = 0; trait < most_traits; ++trait) {
        for (std::size_t i = 0; i < headings.size(); ++i) {
            const std::string& own = headings[i].traits[trait];
            const auto differs = [&](const Heading& other) {
                return other.text == headings[i].text && other.traits[trait] != own;
            };
            if (!own.empty() && std::ranges::any_of(headings, differs)) texts[i] += ", " + own;
        }
        for (std::size_t i = 0; i < headings.size(); ++i) headings[i].text = texts[i];
    }
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (std::ranges::count(headings, headings[i].text, &Heading::text) > 1) texts[i] += fmt::format(" ({})", i + 1);
    }
    return texts;
}

}  // namespace minolab::reports
