// The nets that a bot names, and how they score boards beside its terms.
#pragma once

#include "search/game/rules.hpp"
#include "search/net/net.hpp"
#include "search/score/scorer.hpp"

namespace minolab {

struct NamedNet {
    std::string file;  ///< Or a built-in net's name.
    SharedNet net;
    /// What a nat of safety is worth, in the units of the bot's weights.
    double weight = 1;

    bool operator==(const NamedNet& other) const {
        return file == other.file && net->crc == other.net->crc && weight == other.weight;
    }
};

struct BotNets {
    std::vector<NamedNet> nets{};

    bool empty() const { return nets.empty(); }
    bool fits(int width) const;
    /// The one that has learnt the nearest game: by height, and then by preview. Of equals, the first.
    /// Throws InputError if none is as wide as the field.
    const NamedNet& for_game(const Rules& rules) const;
    /// Scores a board by its safety before the next piece is known.
    ScorerSpec scorer(const Rules& rules) const;

    bool operator==(const BotNets&) const = default;
};

}  // namespace minolab
