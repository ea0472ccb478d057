#include "experiments/live/protocols/tbp_bot.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/outside_position.hpp"
#include "experiments/io/text.hpp"
#include "experiments/outside/tbp_messages.hpp"
#include "search/game/path.hpp"

namespace minolab {
namespace tbp {
namespace {

constexpr std::size_t kLongestQueue = 10'000;
constexpr std::size_t kMostSuggestions = 8;
constexpr int kLongestCombo = 10'000;

Piece require_piece(const Json& json, std::string_view what) {
    return at_place(std::string(what), [&] { return outside_piece(json.is_string() ? text_in(json) : json.dump()); });
}

Board read_board(const Json& rows, const Field& field) {
    const auto is_row = [](const Json& row) { return row.is_array() && row.size() == kColumns; };
    if (!rows.is_array() || rows.size() > kRows || !std::ranges::all_of(rows, is_row)) {
        throw InputError(fmt::format("board must be up to {} rows of {} cells", kRows, kColumns));
    }
    Board board;
    for (int y = 0; y < std::ssize(rows); ++y) {
        for (int x = 0; x < kColumns; ++x) {
            const Json& cell = rows[y][x];
            if (cell.is_string()) board.fill(x, y);
            if (cell.is_string() || cell.is_null()) continue;
            throw InputError(fmt::format("board[{}][{}] must be null or a letter", y, x));
        }
    }
    return board_within(board, field);
}

/// Front ends give back-to-back as a switch or as the length of the run, and no combo as 0 or as -1.
int read_count(const Json& start, const char* key) {
    const Json& count = member(start, key);
    if (count.is_null() || count.is_boolean()) return count == true ? 1 : 0;
    if (!count.is_number()) throw InputError(fmt::format("{} must be a count, true or false", key));
    return static_cast<int>(std::clamp<double>(count.get<double>(), 0, kLongestCombo));
}

/// With no copies, any piece may come next.
struct Dealer {
    int copies = 0;
    Bag left{};
};

/// A bag that is not one, two or three of each piece counts as unknown.
Dealer read_general_bag(const Json& randomiser) {
    constexpr int kMostCopies = 3;
    const auto count = [&](const char* bag, Piece piece) {
        const Json& number = member(member(randomiser, bag), std::string{letter_of(piece)}.c_str());
        return number.is_number() ? static_cast<int>(std::clamp<double>(number.get<double>(), 0, kMostCopies + 1)) : 0;
    };
    Dealer dealer{count("filled_bag", Piece::I)};
    for (const Piece piece : PieceSet::all()) {
        const int left = count("current_bag", piece);
        if (dealer.copies > kMostCopies || count("filled_bag", piece) != dealer.copies || left > dealer.copies)
            return {};
        for (int i = 0; i < left; ++i) dealer.left = dealer.left.with(piece);
    }
    return dealer;
}

Dealer read_dealer(const Json& randomiser) {
    const std::string_view type = text_in(member(randomiser, "type"));
    if (type == "general_bag") return read_general_bag(randomiser);
    if (type != "seven_bag") return {};
    const Json& pieces = member(randomiser, "bag_state");
    if (!pieces.is_array()) throw InputError("a seven_bag needs a list in bag_state");
    Dealer dealer{1};
    for (const Json& entry : pieces) {
        const Piece piece = require_piece(entry, "each of bag_state");
        if (dealer.left[piece] == 0) dealer.left = dealer.left.with(piece);
    }
    return dealer;
}

}  // namespace
}  // namespace tbp

TbpBot::TbpBot(Setup setup, Isa isa, int threads, double patience)
    : setup_(std::move(setup)), isa_(isa), threads_(threads), patience_(patience) {
    tbp::require_columns(setup_.rules.field);
    use_bag_of(setup_.rules.bag_copies);
}

std::string TbpBot::greeting(std::string_view version) const {
    Json info = tbp::message("info");
    info["name"] = "minolab " + setup_.bot.name;
    info["version"] = version;
    info["author"] = "minolab";
    info["features"] = Json::array();
    return info.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Response TbpBot::hear(std::string_view line) {
    if (trim(line).empty()) return {};
    const Json message = tbp::parse_message(line);
    if (message.is_null()) return {.complaints = {in_quotes(line) + " is not a JSON object with a type"}};

    const std::string type(tbp::text_in(tbp::member(message, "type")));
    const bool is_in_game = stage_ == Stage::Playing || stage_ == Stage::Astray;
    Response response{.is_last = type == "quit"};
    const auto complain = [&](std::string_view why) {
        response.complaints.push_back(fmt::format("{}: {}", type, why));
    };
    try {
        if (type == "rules") {
            if (is_in_game) complain("a game is under way; send stop first");
            if (!is_in_game) stage_ = Stage::Idle;
            response.reply = tbp::message("ready").dump();
        } else if (type == "start") {
            if (stage_ != Stage::Idle) complain(is_in_game ? "the last game had no stop" : "no rules came before it");
            background_->stop();
            stage_ = Stage::Astray;
            start(message, complain);
        } else if (type == "suggest" || type == "play" || type == "new_piece" || type == "stop") {
            if (!is_in_game) throw InputError("no game is under way; send start first");
            if (type == "suggest") response.reply = suggestion();
            if (type == "stop") {
                background_->stop();
                stage_ = Stage::Idle;
            }
            if (stage_ == Stage::Astray) throw InputError("the game's start could not be read; send stop and another");
            if (type == "play") play(message);
            if (type == "new_piece") add_piece(message);
        }
    } catch (const InputError& error) {
        complain(error.what());
    }
    return response;
}

void TbpBot::start(const Json& message, const std::function<void(std::string_view)>& complain) {
    position_ = {};
    position_.board = tbp::read_board(tbp::member(message, "board"), setup_.rules.field);
    if (const Json& hold = tbp::member(message, "hold"); !hold.is_null())
        position_.held = tbp::require_piece(hold, "hold");
    const Json& pieces = tbp::member(message, "queue");
    if (!pieces.is_array() || pieces.size() > tbp::kLongestQueue) {
        throw InputError(fmt::format("queue must be a list of at most {} pieces", tbp::kLongestQueue));
    }
    queue_.clear();
    for (const Json& piece : pieces) queue_.push_back(tbp::require_piece(piece, "each of queue"));

    // The rest only makes the moves better, so the game goes on without what cannot be read.
    const auto or_none = [&](const auto& read) -> decltype(read()) {
        try {
            return read();
        } catch (const InputError& error) {
            complain(error.what());
            return {};
        }
    };
    position_.counters.combo = or_none([&] { return tbp::read_count(message, "combo"); });
    position_.counters.back_to_back = or_none([&] { return tbp::read_count(message, "back_to_back"); }) > 0;
    const tbp::Dealer dealer = or_none([&] { return tbp::read_dealer(tbp::member(message, "randomizer")); });
    position_.bag = dealer.left;
    use_bag_of(dealer.copies);
    stage_ = Stage::Playing;
    think();
}

void TbpBot::play(const Json& message) {
    const Rules& rules = setup_.rules;
    const std::optional<Placement> placement = tbp::read_move(tbp::member(message, "move"));
    if (!placement) throw InputError("move needs a location with a type, an orientation, and an x and y in the field");
    const Move move = placement->move;
    if (queue_.empty()) throw InputError("the queue is empty; send new_piece first");
    const Use use = tbp::use_of(move.piece(), queue_[0]);
    if (use == Use::Hold && move.piece() != position_.piece_from_hold()) {
        throw InputError(
            fmt::format("{} is not the current piece, and a hold would not bring it", letter_of(move.piece())));
    }
    const auto is_taken = [&](Cell cell) {
        return cell.y >= rules.field.height || position_.board.filled(cell.x, cell.y);
    };
    if (std::ranges::any_of(move.cells(), is_taken)) throw InputError("the piece has no room there");

    queue_.erase(queue_.begin(), queue_.begin() + (use == Use::Hold && !position_.held ? 2 : 1));
    if (use == Use::Hold) position_.swap_hold();
    const int were_full = std::popcount(position_.board.full_rows(tbp::kColumns));
    Outcome outcome = minolab::play(position_.board, move, {placement->spin, use}, tbp::kColumns);
    outcome.rows -= were_full;
    position_.counters = rules.after(position_.counters, outcome);
    // The protocol has neither, whatever the rules.
    position_.counters.skips = position_.counters.solid_rows = 0;
    ++position_.move_number;
    think();
}

void TbpBot::add_piece(const Json& message) {
    const Piece piece = tbp::require_piece(tbp::member(message, "piece"), "piece");
    if (queue_.size() == tbp::kLongestQueue) throw InputError("the queue is full; play some of it first");
    queue_.push_back(piece);
    if (const int copies = setup_.rules.bag_copies; copies > 0) {
        // A piece that the bag has run out of is taken to begin the next.
        position_.bag = (position_.bag[piece] > 0 ? position_.bag : Bag{}).refilled(copies).without(piece);
    }
    if (queue_.size() <= KnownPieces::kCapacity) think();
}

std::string TbpBot::suggestion() {
    Json message = tbp::message("suggestion");
    Json& moves = message["moves"] = Json::array();
    if (stage_ != Stage::Playing || queue_.empty()) return message.dump();

    const Thought thought = background_->conclude_by(seconds_from_now(patience_));
    std::vector<Placement> listed;
    for (const Action& action : thought.actions()) {
        const auto [move, flags] = action;
        if (!move.exists() || listed.size() == tbp::kMostSuggestions) continue;
        const Placement placement{Move::at(move.shape_index(), move.x(), move.y() + floor()), flags.spin};
        const bool can_play = floor() == 0 ? piece_in_play(setup_.rules, position_, flags.use).has_value()
                                           : shortest_path(setup_.rules, position_, placement.move, flags).has_value();
        if (!can_play || std::ranges::count(listed, placement) > 0) continue;
        listed.push_back(placement);
        moves.push_back(tbp::move_json(placement));
    }
    Json& info = message["move_info"];
    info["nodes"] = thought.analysis.evaluations;
    info["nps"] = std::round(thought.nodes_a_second());
    info["depth"] = thought.analysis.depth;
    info["extra"] = fmt::format("{} candidates", thought.analysis.candidates.size());
    return message.dump();
}

/// A search is made for its rules, and the front end names the randomiser only at the start of a game.
void TbpBot::use_bag_of(int copies) {
    if (background_ && copies == setup_.rules.bag_copies) return;
    setup_.rules.bag_copies = copies;
    if (copies > 0) setup_.rules.odds = {};
    background_.emplace(setup_.bot, setup_.rules, isa_, threads_);
}

int TbpBot::floor() const { return static_cast<int>(std::bit_width(position_.board.full_rows(tbp::kColumns))); }

void TbpBot::think() {
    if (queue_.empty()) return background_->stop();
    Board above = position_.board;
    for (Column& column : above.columns) column >>= floor();
    Position searched = outside_position(setup_.rules.field, above, queue_, position_.held, setup_.seed);
    searched.move_number = position_.move_number;
    searched.bag = position_.bag;
    searched.counters = position_.counters;
    position_.pieces = searched.pieces;
    background_->start(searched);
}

}  // namespace minolab
