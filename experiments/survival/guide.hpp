// Tells how dangerous each piece would be, were it the one that has just been dealt.
#pragma once

#include "experiments/player/player.hpp"
#include "search/net/shortlist.hpp"

namespace minolab {

/// The bot itself if it has a net, else mino-net. On a width that has no net, a guide that goes by room alone.
BotSpec default_guide(const Setup& setup);

class Guide {
public:
    /// The bot must have a net.
    Guide(BotSpec bot, const Rules& rules, const Kernels& kernels);

    const BotSpec& bot() const { return bot_; }

    /// The safety of each position, for each piece in place of its last known one. They all know as many pieces.
    /// The net plays those before it, as drops and without the hold.
    std::vector<Safeties> foresee(PositionList positions) const;

private:
    void look_ahead(PositionList positions, Shortlist& shortlist, Safeties* out) const;

    BotSpec bot_;
    Rules rules_;
    const Kernels& kernels_;
    SharedNet net_;
    Scoring scoring_;
};

}  // namespace minolab
