// Rules, positions, next states and games.
#include <fmt/format.h>

#include "experiments/formats/board_reader.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/outside_position.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/library/internals.hpp"
#include "experiments/system/progress.hpp"
#include "kernels/net.hpp"
#include "search/game/game.hpp"

namespace minolab::v1 {
namespace {

minolab::Piece own_piece(Piece piece) { return outside_piece(std::string{static_cast<char>(piece)}); }

minolab::Rules changed_rules(const std::string& name_or_file, const std::map<std::string, std::string>& options) {
    minolab::Rules rules = load_rules(name_or_file);
    for (const auto& [name, text] : options) find_name(name, names_of(rule_settings()), "game option");
    // In the order of the settings, as on the command line.
    for (const Setting<minolab::Rules>& setting : rule_settings()) {
        for (const auto& option : options) {
            if (same_name(option.first, setting.name))
                at_place(setting.name, [&] { setting.apply(rules, option.second); });
        }
    }
    return rules;
}

minolab::Position own_position(const minolab::Rules& rules, const Board& board, const std::vector<Piece>& queue,
                               std::optional<Piece> held) {
    if (queue.empty() || queue.size() > KnownPieces::kCapacity) {
        throw InputError(fmt::format("a queue has 1 to {} pieces, not {}", KnownPieces::kCapacity, queue.size()));
    }
    if (held && !rules.hold) throw InputError("these rules have no hold; give them the option hold = on");
    std::vector<minolab::Piece> pieces(queue.size());
    std::ranges::transform(queue, pieces.begin(), own_piece);
    minolab::Position position = outside_position(rules.field, {board.columns}, pieces);
    if (held) position.held = own_piece(*held);
    if (rules.bag_copies == 0) return position;
    const BagReading reading = read_bag(pieces, rules.bag_copies);
    if (reading.dealt < pieces.size()) {
        throw InputError(fmt::format("no bag can deal piece {} of the queue after those before it", reading.dealt + 1));
    }
    position.bag = reading.left;
    return position;
}

}  // namespace

Move public_move(const minolab::Position& position, Action action) {
    if (action.flags.use == Use::Skip) return {.piece = public_piece(position.pieces[0]), .skip = true};
    Move move{.piece = public_piece(action.move.piece()),
              .spin = static_cast<Spin>(action.flags.spin),
              .hold = action.flags.use == Use::Hold};
    std::ranges::transform(action.move.cells(), move.cells.begin(), [](minolab::Cell cell) {
        return Cell{cell.x, cell.y};
    });
    return move;
}

std::vector<Probe> parse_probes(const std::vector<std::string>& features, int width) {
    std::vector<Probe> probes;
    for (const std::string& name : features) {
        const Probe probe = probes.emplace_back(parse_probe(name));
        if (probe.column < info_of(probe.feature).values(width)) continue;
        throw InputError(fmt::format("a field {} wide has no {}", width, name_of(probe)));
    }
    return probes;
}

NextStates states_after(const MoveLister& lister, PositionList positions, std::span<const ListedMove> moves,
                        std::span<const Probe> probes) {
    const std::size_t width = lister.rules().field.width;
    std::vector<Column> boards(moves.size() * width);
    std::vector<std::uint8_t> rows(moves.size());
    std::vector<float> features(moves.size() * probes.size());
    lister.measure(positions, moves, probes, {boards.data(), rows.data(), features.data()});
    NextStates next{{}, {features.begin(), features.end()}};
    next.states.reserve(moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i) {
        next.states.push_back(
            {moves[i].parent, public_move(*positions[moves[i].parent], moves[i].action), {}, rows[i]});
        std::copy_n(&boards[i * width], width, next.states.back().board.columns.begin());
    }
    return next;
}

const minolab::Position& Internals::own(const Position& position, const Rules& rules) {
    const Rules& its_own = position.data_->rules;
    if (its_own.data_ == rules.data_ || own(its_own) == own(rules)) return position.data_->position;
    throw InputError("a position is under other rules than the bot, or than the rest of its batch");
}

Rules::Rules(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Rules::Rules(const std::string& name_or_file, const std::map<std::string, std::string>& options)
    : Rules(with_public_errors([&] { return Internals::wrap(changed_rules(name_or_file, options)); })) {}

int Rules::width() const { return Internals::own(*this).field.width; }
int Rules::height() const { return Internals::own(*this).field.height; }

Board Rules::parse_board(std::string_view text) const {
    const Field& field = Internals::own(*this).field;
    return with_public_errors([&] {
        const BoardReading reading = read_board_text(text, field);
        for (const std::string& warning : reading.warnings) tell("warning: the board: " + warning);
        return Board{reading.board.columns};
    });
}

std::string Rules::board_text(const Board& board) const {
    const Field& field = Internals::own(*this).field;
    return with_public_errors([&] { return minolab::board_text(board_within({board.columns}, field), field.width); });
}

Position::Position(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Position::Position(const Rules& rules, const Board& board, const std::vector<Piece>& queue, std::optional<Piece> held)
    : Position(with_public_errors(
          [&] { return Internals::wrap(rules, own_position(Internals::own(rules), board, queue, held)); })) {}

Rules Position::rules() const { return data_->rules; }
Board Position::board() const { return {data_->position.board.columns}; }

std::vector<Piece> Position::queue() const {
    const KnownPieces& known = data_->position.pieces;
    std::vector<Piece> pieces(known.size());
    for (int i = 0; i < known.size(); ++i) pieces[i] = public_piece(known[i]);
    return pieces;
}

std::optional<Piece> Position::held() const {
    const std::optional<minolab::Piece> piece = data_->position.held;
    return piece ? std::optional(public_piece(*piece)) : std::nullopt;
}

NextStates next_states(std::span<const Position> positions, const std::vector<std::string>& features) {
    if (positions.empty()) return {};
    const Rules rules = positions.front().rules();
    std::vector<const minolab::Position*> own;
    for (const Position& position : positions) own.push_back(&Internals::own(position, rules));
    const std::vector<Probe> probes = with_public_errors([&] { return parse_probes(features, rules.width()); });
    const MoveLister& lister = Internals::lister(rules);
    return states_after(lister, own, lister.list(own), probes);
}

NetInputs net_inputs(const Rules& rules, std::span<const Board> boards) {
    const Field& field = Internals::own(rules).field;
    std::vector<minolab::Board> own(boards.size());
    std::vector<const minolab::Board*> list(boards.size());
    for (std::size_t i = 0; i < boards.size(); ++i)
        list[i] = &(own[i] = with_public_errors([&] { return board_within({boards[i].columns}, field); }));
    std::vector<NetInput> read(boards.size());
    if (!list.empty()) net_kernels_for(best_isa()).read_inputs(field, list, read.data());
    NetInputs inputs{NetLayout{field.width}.slots(), NetLayout{field.width}.rows(), {}, {}};
    for (const NetInput& one : read) {
        inputs.lit.insert(inputs.lit.end(), one.rows.begin(), one.rows.begin() + inputs.slots);
        inputs.rooms.push_back(one.room);
    }
    return inputs;
}

struct Game::Data {
    Rules rules;
    std::shared_ptr<const GameLoop> loop;
    minolab::Game game{};
    std::uint64_t lines = 0;
    std::vector<ListedMove> moves{};

    void list_moves() { moves = Internals::lister(rules).list(std::array{&std::as_const(game.position)}); }
};

Game::Game(const Rules& rules, std::uint64_t seed) {
    const auto data = std::make_shared<Data>(Data{rules, std::make_shared<const GameLoop>(Internals::own(rules))});
    data->game = data->loop->start({seed});
    data->list_moves();
    data_ = data;
}

Position Game::position() const { return Internals::wrap(data_->rules, data_->game.position); }
std::uint64_t Game::lines() const { return data_->lines; }
bool Game::is_over() const { return data_->moves.empty(); }

void Game::play(const Move& move) {
    const auto found = std::ranges::find(
        data_->moves, move, [&](const ListedMove& one) { return public_move(data_->game.position, one.action); });
    if (found == data_->moves.end()) {
        throw InputError(is_over() ? "the game is over"
                                   : "the move is not legal here; take one from next_states or from a bot");
    }
    const auto next = std::make_shared<Data>(Data{data_->rules, data_->loop, data_->game, data_->lines});
    const Turn turn = next->loop->apply(next->game, found->action.move, found->action.flags);
    next->lines += turn.cleared;
    if (!turn.died) next->list_moves();
    data_ = next;
}

}  // namespace minolab::v1
