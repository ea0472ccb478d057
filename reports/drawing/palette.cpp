#include "reports/drawing/palette.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "reports/drawing/canvas.hpp"

namespace minolab::reports {

std::string bot_in(const std::string& name) { return name.substr(0, std::min(name.find('@'), name.find(", "))); }

std::map<std::string, int> styles_for(const std::vector<std::vector<std::string>>& groups) {
    // In each group one name stands for its bot: the plain one, or else the first. The others stand for themselves.
    std::map<std::string, std::string> owners;
    for (const std::vector<std::string>& group : groups) {
        for (const std::string& name : group) {
            const std::string bot = bot_in(name);
            const auto is_rival = [&](const std::string& other) {
                return other != name && (other == bot || (owners.contains(other) && owners.at(other) == bot));
            };
            const bool yields = name != bot && std::ranges::any_of(group, is_rival);
            if (yields || !owners.contains(name)) owners[name] = yields ? name : bot;
        }
    }
    std::map<std::string, std::set<std::string>> neighbours;
    for (const std::vector<std::string>& group : groups) {
        for (const std::string& name : group) {
            for (const std::string& other : group) neighbours[owners[name]].insert(owners[other]);
        }
    }

    std::map<std::string, int> owned;
    const auto new_style = [&](const std::string& owner) {
        // What is to be avoided, the worst first: a neighbour's whole style, colour or marker, then another bot's whole
        // style or colour. The two counts share no factor, so these styles are every colour with every marker.
        std::array<std::array<int, 5>, std::size_t{kColourCount} * kMarkerCount> clashes{};
        for (const auto& [other, taken] : owned) {
            const bool is_near = neighbours[owner].contains(other);
            for (int style = 0; std::array<int, 5> & counts : clashes) {
                const bool same_colour = style % kColourCount == taken % kColourCount;
                const bool same_marker = style++ % kMarkerCount == taken % kMarkerCount;
                const bool same_style = same_colour && same_marker;
                const std::array clash = {is_near && same_style, is_near && same_colour, is_near && same_marker,
                                          same_style, same_colour};
                for (std::size_t i = 0; i < clash.size(); ++i) counts[i] += clash[i] ? 1 : 0;
            }
        }
        return static_cast<int>(std::ranges::min_element(clashes) - clashes.begin());
    };
    std::map<std::string, int> styles;
    for (const std::vector<std::string>& group : groups) {
        for (const std::string& name : group) {
            const std::string& owner = owners[name];
            if (!owned.contains(owner)) owned.emplace(owner, new_style(owner));
            styles[name] = owned[owner];
        }
    }
    return styles;
}

}  // namespace minolab::reports
