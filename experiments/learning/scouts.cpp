#include "experiments/learning/scouts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/binary.hpp"

namespace minolab {
namespace {

constexpr int kFullTilt = 256;
/// A game keeps its tilt for this many moves, on average.
constexpr int kMovesATilt = 64;
/// Moves in a thousand that are any of the shortlist, and any drop at all. The net must know bad boards too.
constexpr int kExploring = 50;
constexpr int kStraying = 3;

/// Each piece's index in a mirror.
constexpr std::array kMirrored = {0, 1, 2, 4, 3, 6, 5};

}  // namespace

Scouts::Scouts(Setup setup, SharedNet net, Isa isa)
    : setup_(std::move(setup)),
      net_(std::move(net)),
      kernels_(net_kernels_for(isa)),
      scoring_(setup_.bot.scoring(setup_.rules)),
      shortlist_(kernels_for(isa), scoring_.term_table(), setup_.rules.odds),
      dice_{setup_.seed} {
    std::ranges::fill(pieces_, index_of(*setup_.rules.odds.possible()));
}

int Scouts::samples_a_board(const Rules& rules) {
    return rules.odds[Piece::S] == rules.odds[Piece::Z] && rules.odds[Piece::J] == rules.odds[Piece::L] ? 2 : 1;
}

void Scouts::advance(Clock::time_point /*deadline*/) {
    const std::size_t each = kGames * samples_a_board(setup_.rules);
    samples_.resize(steps_ * each);
    for (int step = 0; step < steps_; ++step) take_step(&samples_[step * each]);
}

void Scouts::take_step(Sample* samples) {
    const Field& field = setup_.rules.field;
    const bool mirrors = samples_a_board(setup_.rules) == 2;
    std::array<Board, kGames> mirrored;
    std::array<const Board*, 2 * kGames> list;
    for (int game = 0; game < kGames; ++game) {
        std::reverse_copy(boards_[game].columns.begin(), boards_[game].columns.begin() + field.width,
                          mirrored[game].columns.begin());
        list[game] = &boards_[game];
        list[kGames + game] = &mirrored[game];
    }
    std::array<NetInput, 2 * kGames> inputs;
    kernels_.read_inputs(field, std::span(list).first(mirrors ? 2 * kGames : kGames), inputs.data());
    std::array<PieceSet, kGames> pieces;
    pieces.fill(setup_.rules.odds.possible());
    shortlist_.list(net_->integers.view(), std::span(list).first(kGames), pieces, setup_.bot.search.width_at(0));

    for (int game = 0; game < kGames; ++game) {
        const PerPieceSafety targets = targets_of(game);
        samples[game].input = inputs[game];
        if (mirrors) samples[kGames + game].input = inputs[kGames + game];
        for (int piece = 0; piece < kPieceCount; ++piece) {
            samples[game].targets[piece] = static_cast<float>(targets[piece]) / kNat;
            if (mirrors) samples[kGames + game].targets[kMirrored[piece]] = samples[game].targets[piece];
        }
        play_on(game, targets);
    }
}

Scouts::PerPieceSafety Scouts::targets_of(int game) const {
    // Where no death can come, safety would grow without end.
    constexpr Safety kSafestTarget = kSafest * 7 / 8;
    const Safety delay = net_->schooling.delay();
    PerPieceSafety targets{};
    for (const Piece piece : setup_.rules.odds.possible()) {
        const Shortlist::Siblings drops = shortlist_.siblings(game, piece);
        if (drops.empty()) continue;
        const Safeties best = shortlist_.best_of(drops);
        const Safety after = setup_.rules.preview > 0 ? mix(best.of, shortlist_.chances()) : best.undealt;
        targets[index_of(piece)] = std::clamp(after, 0, kSafestTarget) + delay;
    }
    return targets;
}

void Scouts::play_on(int game, const PerPieceSafety& targets) {
    const bool has_preview = setup_.rules.preview > 0;
    if (dice_.below(kMovesATilt) == 0) tilts_[game] = dice_.below(kFullTilt + 1);
    const auto piece = static_cast<Piece>(has_preview ? pieces_[game] : deal(targets, tilts_[game]));
    const Shortlist::Siblings drops = shortlist_.siblings(game, piece);
    Board& board = boards_[game];
    if (drops.empty()) {
        board = {};
        return;
    }
    if (has_preview) pieces_[game] = deal(shortlist_.best_of(drops).of, tilts_[game]);

    Move move = shortlist_.move(shortlist_.safest(drops, has_preview ? pieces_[game] : kUndealt));
    if (const int whim = dice_.below(1000); whim < kStraying) {
        const Move stray = stray_drop(board, piece);
        if (stray.y() + stray.shape().height() <= setup_.rules.field.height) move = stray;
    } else if (whim < kStraying + kExploring) {
        std::vector<Move> moves;
        for (std::uint32_t i = drops.first; i < drops.end; ++i) moves.push_back(shortlist_.move(i));
        std::ranges::sort(moves);
        move = moves[dice_.below(static_cast<int>(moves.size()))];
    }
    board.play(move, setup_.rules.field.width);
}

int Scouts::deal(const PerPieceSafety& safeties, int tilt) {
    constexpr int kSteps = 1 << 24;
    std::array<float, kPieceCount> sums{};
    float sum = 0;
    for (int piece = 0; piece < kPieceCount; ++piece)
        sums[piece] = sum += shortlist_.chances()[piece] * risk_of(safeties[piece] * tilt / kFullTilt);
    const float ticket = sum * (static_cast<float>(dice_.below(kSteps) + 1) / kSteps);
    return static_cast<int>(std::count_if(sums.begin(), sums.end() - 1, [&](float below) { return below < ticket; }));
}

Move Scouts::stray_drop(const Board& board, Piece piece) {
    const DropList& drops = scoring_.term_table().drops(piece);
    const Move move{drops.moves[dice_.below(drops.count)]};
    return board.drop(move.shape_index(), move.x());
}

Json Scouts::recipe() const {
    return {{"task", "scouts"},
            {"setup", setup_.to_config()},
            {"units", {net_->shape.first_units, net_->shape.second_units}},
            {"discount", net_->schooling.discount},
            {"weights", binary_of(bytes_of(net_->weights))}};
}

std::unique_ptr<Scouts> Scouts::from_recipe(const Json& recipe, Isa isa) {
    Setup setup = Setup::from_config(recipe.at("setup"));
    Aligned<float> weights;
    fill_from(bytes_in(recipe.at("weights")), weights);
    Net net{{setup.rules.field.width, recipe.at("units").at(0), recipe.at("units").at(1)},
            {.discount = recipe.at("discount")},
            std::move(weights)};
    return std::make_unique<Scouts>(std::move(setup), std::make_shared<const Net>(std::move(net)), isa);
}

Json Scouts::save() const {
    return {{"games", save_games()}, {"steps", steps_}, {"samples", binary_of(bytes_of(samples_))}};
}

void Scouts::load(const Json& state) {
    load_games(state.at("games"));
    state.at("steps").get_to(steps_);
    fill_from(bytes_in(state.at("samples")), samples_);
}

Json Scouts::save_games() const {
    return {{"boards", base64_of(bytes_of(boards_))}, {"pieces", pieces_}, {"tilts", tilts_}, {"rolled", dice_.rolled}};
}

void Scouts::load_games(const Json& games) {
    fill_from(from_base64(games.at("boards").get<std::string>()), boards_);
    read_saved(games.at("pieces"), pieces_);
    read_saved(games.at("tilts"), tilts_);
    read_saved(games.at("rolled"), dice_.rolled);
    expect_sound(boards_.size() == kGames && pieces_.size() == kGames && tilts_.size() == kGames, "scouts");
    for (int game = 0; game < kGames; ++game) {
        check_board(boards_[game], setup_.rules.field);
        expect_sound(
            pieces_[game] >= 0 && pieces_[game] < kPieceCount && tilts_[game] >= 0 && tilts_[game] <= kFullTilt,
            "scouts");
    }
}

}  // namespace minolab
