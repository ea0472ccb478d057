// Another program as a bot, through the Tetris Bot Protocol. Whatever it does wrong costs it that game and no more.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "search/base/budget.hpp"
#include "search/game/bot.hpp"
#include "search/searcher/bot_spec.hpp"

namespace minolab {

/// Starts a process for each game that is being asked about at one time, and a new one after a forfeit.
class OutsideBot final : public Bot {
public:
    /// Starts the first. Throws InputError if that is never ready, or the protocol cannot describe the field.
    OutsideBot(OutsideSpec spec, Rules rules, const CancelFlag* cancel);
    ~OutsideBot() override;
    OutsideBot(const OutsideBot&) = delete;
    OutsideBot& operator=(const OutsideBot&) = delete;

    void choose(PositionList positions, std::span<Decision> decisions) const override;
    /// Stops the process that this thread asked last from thinking on about a game that is over.
    void end_game() const;
    void rest() const override;

private:
    class Conversation;
    struct Forfeit;

    /// Null if a new one is needed.
    std::unique_ptr<Conversation> take_one_for(const Position& position) const;
    void warn_once(const std::string& warning) const;

    OutsideSpec spec_;
    Rules rules_;
    const CancelFlag* cancel_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Conversation>> idle_;
    mutable std::set<std::string> warnings_;
    mutable std::atomic<int> forfeits_in_a_row_ = 0;
};

}  // namespace minolab
