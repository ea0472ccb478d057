// minolab as a library. Code that compiles against this header compiles against every later one.
//
// Bad input throws InputError, and any other failure another std::exception. An exception from a function of yours
// reaches your call as it was thrown. Any number of threads may use a const object at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

/// Write these names without the v1, which only keeps them apart from the library's own.
namespace minolab::v1 {

struct Internals;

/// Such as "0.1.0".
std::string version();

/// The message names the cause, the place and what would work.
struct InputError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Boards and rules

enum class Piece : char { I = 'I', J = 'J', L = 'L', O = 'O', S = 'S', T = 'T', Z = 'Z' };

struct Board {
    /// Bit y of columns[x] is the cell (x, y), counted from 0 at the bottom left. Cells outside the field are empty.
    std::array<std::uint64_t, 16> columns{};

    bool operator==(const Board&) const = default;
};

class Rules {
public:
    /// A built-in rule set or a rules file, changed by game options such as {{"size", "10x8"}, {"preview", "0"}}.
    explicit Rules(const std::string& name_or_file = "classic", const std::map<std::string, std::string>& options = {});

    int width() const;
    int height() const;

    /// Whatever `--board` takes: rows from the top down, or a fumen.
    Board parse_board(std::string_view text) const;
    /// Rows of . and #, from the top of the stack down, split by /.
    std::string board_text(const Board& board) const;

private:
    friend Internals;
    struct Data;
    explicit Rules(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

/// All that a player knows when it is to move.
class Position {
public:
    /// The queue has 1 to 16 pieces, the current one first. The board has no full row.
    Position(const Rules& rules, const Board& board, const std::vector<Piece>& queue, std::optional<Piece> held = {});

    Rules rules() const;
    Board board() const;
    std::vector<Piece> queue() const;
    std::optional<Piece> held() const;

private:
    friend Internals;
    struct Data;
    explicit Position(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

// Moves and next states

struct Cell {
    int x = 0;
    int y = 0;

    bool operator==(const Cell&) const = default;
};

enum class Spin : std::uint8_t { None, Mini, Full };

struct Move {
    Piece piece = Piece::I;
    std::array<Cell, 4> cells{};  ///< Where it locks, before rows clear; sorted by x, then y.
    Spin spin = Spin::None;
    bool hold = false;  ///< The current piece goes into hold, and `piece` is the one that takes its place.
    bool skip = false;  ///< The current piece is thrown away, and `cells` mean nothing.

    bool operator==(const Move&) const = default;
};

struct NextState {
    std::size_t parent = 0;  ///< An index into the positions.
    Move move;
    Board board;  ///< After full rows have cleared.
    int rows_cleared = 0;
};

struct NextStates {
    /// Position by position, and within each in the order that settles ties.
    std::vector<NextState> states;
    /// Of the f features that were asked for, state i has those from features[i * f] on.
    std::vector<double> features;
};

/// Every move that does not lose, of positions under one set of rules, measured by features such as "holes",
/// "attack" or "column_height[3]". `minolab info` lists them.
NextStates next_states(std::span<const Position> positions, const std::vector<std::string>& features = {});

/// A solo game, on the pieces that `--seed` gives. A copy plays on by itself.
class Game {
public:
    explicit Game(const Rules& rules, std::uint64_t seed = 1);

    Position position() const;
    std::uint64_t lines() const;
    /// While it is not over, its position has a next state.
    bool is_over() const;

    /// The move must be that of a next state.
    void play(const Move& move);

private:
    struct Data;
    std::shared_ptr<const Data> data_;
};

// Many games at once. An array with several entries for each game or state keeps those together.

struct BatchPositions {
    std::vector<std::uint64_t> boards;  ///< The field's columns.
    std::vector<Piece> queues;          ///< The current piece and the previews.
    std::vector<std::optional<Piece>> held;
    std::vector<std::int32_t> combos;
    std::vector<std::uint8_t> back_to_back;
};

struct BatchStates {
    /// Game k has the states from offsets[k] up to offsets[k + 1], in the order that settles ties.
    std::vector<std::int64_t> offsets;
    std::vector<std::uint64_t> boards;  ///< The field's columns, after full rows have cleared.
    std::vector<std::uint8_t> rows_cleared;
    std::vector<float> features;
};

/// What a move did in each game.
struct Turns {
    std::vector<std::int32_t> lines;
    std::vector<std::int32_t> attack;
    std::vector<std::int32_t> points;
    std::vector<std::uint8_t> died;      ///< Of the move, or because the next piece has no place.
    std::vector<std::uint8_t> finished;  ///< It ended a cheese race.
};

/// Solo games that move together. Game k has the pieces of stream k of `endure --streams`. A copy plays on by itself.
class Games {
public:
    /// 1 to 1,000,000 games. With 0 threads it uses every CPU; they never change a result. If it `restarts`, a game
    /// that ends begins again at once, so each always has a move. Otherwise it has no next states until `restart`.
    Games(const Rules& rules, std::size_t count, std::uint64_t seed = 1, int threads = 1, bool restarts = true);
    Games(const Games& other);
    Games& operator=(const Games& other);
    ~Games();

    Rules rules() const;
    std::size_t size() const;
    Position position(std::size_t game) const;
    BatchPositions positions() const;

    BatchStates next_states(const std::vector<std::string>& features = {}) const;
    /// Those of the next states, without the work of making them.
    std::vector<std::int64_t> offsets() const;
    /// For each next state, the move that leads to it.
    std::vector<Move> moves() const;
    /// For each next state, a number below `action_count` that suits a policy's outputs. A straight drop has
    /// (4 * hold + orientation) * width + x. A skip comes next, if the rules have any, and then up to 128 other
    /// placements in their order. Any more have -1.
    std::vector<std::int32_t> actions() const;
    int action_count() const;

    /// Game k moves to its next state choices[k], counted from its first. Games that are over stay as they are, and so
    /// do those for which `only` has a 0. After a bad choice no game has moved.
    Turns play(std::span<const std::int64_t> choices, std::span<const std::uint8_t> only = {});
    /// Begins a new game on each stream, or on those for which `only` has a 1.
    void restart(std::span<const std::uint8_t> only = {});

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

/// What one of our nets sees of some boards, for training one elsewhere.
struct NetInputs {
    int slots = 0;                  ///< Rows of the first layer that each board lights.
    int rows = 0;                   ///< Rows that the first layer has.
    std::vector<std::int32_t> lit;  ///< `slots` for each board.
    std::vector<std::int32_t> rooms;
};

NetInputs net_inputs(const Rules& rules, std::span<const Board> boards);

// Search

struct Analysis {
    std::optional<Move> move;  ///< None if every move loses.
    double value = 0;          ///< In the units of the bot's weights.
    std::uint64_t evaluations = 0;
};

class Bot {
public:
    /// Whatever `--bot` takes, such as "dt20@depth=4", a bot file or the name of a bot that you have added.
    /// With 0 threads it uses every CPU that the process may. They never change a result.
    Bot(const std::string& name_or_file, const Rules& rules, int threads = 0);

    /// As `minolab analyse` does. The position must be under the bot's rules.
    Analysis analyse(const Position& position) const;

private:
    struct Data;
    std::shared_ptr<const Data> data_;
};

// Bots of your own. Each is known by its name to Bot and to `run`, until another is added under that name.
// Several threads call your function at once. For results to repeat, it must depend on its arguments alone.

/// Returns the index of the state to move to. There is at least one.
using Chooser = std::function<std::size_t(const Position& position, const NextStates& next)>;

/// A bot in one function, whose next states come with these features.
void add_bot(const std::string& name, Chooser choose, const std::vector<std::string>& features = {});

/// Sets scores[i] for boards[i]: higher is better, from -50,000 to 50,000, and four decimals count.
using Evaluator = std::function<void(std::span<const Board> boards, std::span<double> scores)>;

/// A bot that searches like the built-in ones, and scores the boards that it reaches by this function. `toml` is the
/// text of a bot file, with any further terms and search options.
void add_evaluator(const std::string& name, Evaluator evaluate, const std::string& toml = {});

/// The same for a function that needs to be told the size of the field.
using SizedEvaluator =
    std::function<void(int width, int height, std::span<const Board> boards, std::span<double> scores)>;
void add_sized_evaluator(const std::string& name, SizedEvaluator evaluate, const std::string& toml = {});

// Experiments

class Result {
public:
    /// What the program would have printed.
    std::string text() const;
    /// What it would have printed with --json.
    std::string json() const;
    /// The number at a JSON pointer, such as "/rows/0/lines_per_death". Null gives NaN, and true and false 1 and 0.
    double number(const std::string& pointer) const;
    /// False where the program would have exited with 1 though it had a result, as when a file could not be saved.
    bool succeeded() const;

private:
    friend Internals;
    struct Data;
    explicit Result(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

/// Runs any command of the program in this process: run({"sweep", "--bot", "mine", "--time", "1m"}). Progress and
/// warnings go to standard error. Calls from several threads take turns, so a bot's function must not make one.
Result run(const std::vector<std::string>& arguments);

/// The same, but a stop does what Ctrl-C does to the program: the run saves, and its result covers the work done.
/// Stopped while it waits for its turn, it throws.
Result run_until(const std::vector<std::string>& arguments, const std::stop_token& stop);

}  // namespace minolab::v1

#pragma GCC visibility pop

#ifndef MINOLAB_SEES_INTERNALS
namespace minolab {
using namespace v1;
}
#endif
