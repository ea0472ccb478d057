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
    std::array<int, kColourCount> uses{};
    const auto new_style = [&](const std::string& owner) {
        std::array<std::pair<int, int>, kColourCount> costs{};
        for (int colour = 0; colour < kColourCount; ++colour) costs[colour].second = uses[colour];
        for (const std::string& other : neighbours[owner]) {
            if (owned.contains(other)) ++costs[owned[other] % kColourCount].first;
        }
        const auto colour = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
        // Each further use of a colour comes with another marker.
        return colour + kColourCount * uses[colour]++;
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
