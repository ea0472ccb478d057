// What the tests of one author's claims work with, and where they leave their findings.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "experiments/claims/claim.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

/// Budgets are counts, never times, so that findings repeat. After an interruption its work throws Cancelled.
class Inquiry {
public:
    /// The findings are added to the lists `claims` and `games` of `result`, under the subject's name.
    Inquiry(std::string subject, bool is_quick, Seed seed, Isa isa, Json& result)
        : subject_(std::move(subject)), is_quick_(is_quick), seed_(seed), isa_(isa), result_(result) {}

    bool is_quick() const { return is_quick_; }
    template <class T>
    T quick_or_full(T quick, T full) const {
        return is_quick_ ? quick : full;
    }
    Isa isa() const { return isa_; }

    /// A built-in bot in its own game.
    Setup setup(const std::string& bot) const;
    SharedPlayer player(Setup setup) const;

    /// On all threads.
    void finish(Experiment& experiment) const;
    std::unique_ptr<Survival> survival(Setup setup, Method method, const Goal& goal) const;
    /// Calls play(number, seed) for each of so many games, on all threads.
    void for_each_game(int games, const std::function<void(int number, Seed seed)>& play) const;

    void add(const Claim& claim);
    /// A Recording's JSON, whose shares the report draws.
    void add_game(const std::string& title, Json record);

private:
    std::string subject_;
    bool is_quick_;
    Seed seed_;
    Isa isa_;
    Json& result_;
};

/// Plays a solo game until a death, or until a turn at which `goes_on` says no. Returns the pieces played.
int play_while(const Player& player, Seed seed, const Board& board,
               const std::function<bool(const Game& before, const Turn& turn, const Game& after)>& goes_on);

}  // namespace minolab
