// What `watch` shows, be it a game under way or a recorded one. Nothing here knows a terminal.
#pragma once

#include "experiments/live/watch/well.hpp"
#include "experiments/player/player.hpp"
#include "search/game/path.hpp"

namespace minolab::watch {

/// A character, or one of these.
using Key = int;
enum : Key { kLeftKey = 0x100, kRightKey, kUpKey, kDownKey, kHomeKey, kEndKey };

/// A name and what goes with it.
using Labelled = std::pair<std::string, std::string>;

struct SeatScene {
    std::string name;
    Well well;
    Move piece{};  ///< In the air.
    Move goal{};   ///< Where it is bound.
    bool is_persons = false;
    std::vector<Piece> previews{};
    std::optional<Piece> held{};
    int pending = 0;
    Path inputs{};  ///< Those of this piece so far.
    std::vector<Labelled> figures{};
    std::vector<Share> shares{};  ///< Of the goal's score.
    std::string note{};           ///< What the last move earned.
    std::string banner{};         ///< Across the field.
};

struct Scene {
    std::string title;
    int rows = 0;  ///< Under the skyline.
    bool has_hold = false;
    std::vector<SeatScene> seats{};
    std::string hint{};
    std::vector<Labelled> keys{};  ///< For the help.
    bool shows_help = false;
    std::string status{};
};

enum class Beat : std::uint8_t {
    Stalled,  ///< Nothing can happen for now: a bot is thinking, or the game is over.
    Quiet,
    Moved,  ///< There was an input, or a new piece.
};

class Show {
public:
    virtual ~Show() = default;

    /// A sixtieth of a second of the game, with `lag` of them between inputs. It waits for a bot until the deadline.
    virtual Beat pass_frame(int lag, Clock::time_point deadline) = 0;
    /// A key that it has no use for does nothing.
    virtual void press(Key key) = 0;
    /// Whether the key goes to a moment that is to be looked at, so that the show must pause.
    virtual bool seeks(Key /*key*/) const { return false; }
    /// Whether a person has the controls, so that the game must not be hurried.
    virtual bool is_manned() const = 0;

    virtual Scene scene() const = 0;
    /// A line for when the screen is gone.
    virtual std::string summary() const = 0;
};

/// How long a locked piece is shown before the next comes.
int frames_after_lock(const Well& well, const std::optional<Pace>& pace = {});

/// Lets a piece that spawns out of sight, as the classic one does, down to the top of the field, as far as that takes
/// no placement from it.
void lower_into_sight(TimedPiece& piece, const Rules& rules, int solid_rows);

}  // namespace minolab::watch
