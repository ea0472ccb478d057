// The bot's end of the Tetris Bot Protocol, from a line to its reply.
#pragma once

#include <functional>
#include <vector>

#include "experiments/live/protocols/dialogue.hpp"
#include "experiments/player/background_search.hpp"
#include "experiments/player/player.hpp"

namespace minolab {

class TbpBot {
public:
    /// `threads` is as for a BackgroundSearch. `suggest` waits `patience` seconds at most for a search to end.
    /// Throws InputError if the protocol cannot describe the field.
    TbpBot(Setup setup, Isa isa, int threads, double patience);

    std::string greeting(std::string_view version) const;
    /// Takes any bytes at all.
    Response hear(std::string_view line);

private:
    /// Astray is a game whose `start` could not be read.
    enum class Stage : std::uint8_t { BeforeRules, Idle, Playing, Astray };

    // Each throws InputError if its message cannot be used. The last two have then changed nothing.
    void start(const Json& message, const std::function<void(std::string_view)>& complain);
    void play(const Json& message);
    void add_piece(const Json& message);

    std::string suggestion();
    void use_bag_of(int copies);
    /// A `start` may have full rows, which clear with the first move. Until then, only the rows from here up are open.
    int floor() const;
    void think();

    Setup setup_;
    Isa isa_;
    int threads_;
    double patience_;
    std::optional<BackgroundSearch> background_;

    Stage stage_ = Stage::BeforeRules;
    Position position_;
    std::vector<Piece> queue_;  ///< It may be longer than a position's.
};

}  // namespace minolab
