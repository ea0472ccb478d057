// What stands behind the public types, and the conversions between them and ours.
#pragma once

#include <minolab/minolab.hpp>

#include "search/base/error.hpp"
#include "search/moves/move_lister.hpp"

namespace minolab::v1 {

#pragma GCC visibility push(hidden)

struct Rules::Data {
    explicit Data(const minolab::Rules& rules) : lister(rules, best_isa()) {}
    MoveLister lister;
};

struct Position::Data {
    Rules rules;
    minolab::Position position;
};

struct Internals {
    static Rules wrap(const minolab::Rules& rules) { return Rules(std::make_shared<const Rules::Data>(rules)); }
    static Position wrap(const Rules& rules, minolab::Position position) {
        position.match = nullptr;  // the caller may keep it for longer than that lives
        return Position(std::make_shared<const Position::Data>(Position::Data{rules, position}));
    }
    static Result run(const std::vector<std::string>& arguments, const std::stop_token& stop);

    static const MoveLister& lister(const Rules& rules) { return rules.data_->lister; }
    static const minolab::Rules& own(const Rules& rules) { return lister(rules).rules(); }
    /// Throws unless it is under these rules.
    static const minolab::Position& own(const Position& position, const Rules& rules);
};

/// Every public function that can meet bad input does its work in here.
template <class Work>
auto with_public_errors(Work work) {
    try {
        return work();
    } catch (const minolab::InputError& error) {
        throw InputError(error.what());
    }
}

inline Piece public_piece(minolab::Piece piece) { return static_cast<Piece>(letter_of(piece)); }
Move public_move(const minolab::Position& position, Action action);
std::vector<Probe> parse_probes(const std::vector<std::string>& features, int width);
NextStates states_after(const MoveLister& lister, PositionList positions, std::span<const ListedMove> moves,
                        std::span<const Probe> probes);

#pragma GCC visibility pop

}  // namespace minolab::v1
