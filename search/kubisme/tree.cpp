#include "search/kubisme/tree.hpp"

#include <algorithm>

#include "search/game/falling.hpp"
#include "search/game/garbage.hpp"

namespace minolab::kubisme {
namespace {

/// A child this far below the edge of the beam is searched one ply less deep.
constexpr int kReductionMargin = 100;

/// The original's beams at plies 1 and 2, in the order of Piece. A piece with fewer drops gets a narrower one.
constexpr std::array<std::array<int, kPieceCount>, 2> kBeams = {{{7, 5, 14, 9, 9, 14, 14}, {6, 4, 10, 7, 7, 10, 10}}};

/// Stable, and quick on a list that is nearly in order.
void sort_best_first(std::span<Node> list) {
    for (std::size_t next = 1; next < list.size(); ++next) {
        if (list[next].score <= list[next - 1].score) continue;
        const Node moving = list[next];
        std::size_t at = next;
        for (; at > 0 && list[at - 1].score < moving.score; --at) list[at] = list[at - 1];
        list[at] = moving;
    }
}

Seed luck_after(Seed luck, Move move) { return {luck.output(static_cast<std::uint16_t>(move.code))}; }

}  // namespace

Tree::Tree(const SearchContext& context, const SearchOptions& options, const Worths& worths, const Position& position,
           std::span<const Landing> legal)
    : context_(context),
      options_(options),
      worths_(worths),
      position_(position),
      legal_(legal),
      forecast_(context, position),
      moves_(context),
      skip_(context) {}

void Tree::deepen(int pass, bool is_last, Budget& budget) {
    is_last_pass_ = is_last;
    budget_ = &budget;
    const Seed luck = position_.samples.for_purpose(Purpose::Garbage, position_.move_number);
    State state{.side = {position_.board, position_.counters}, .luck = luck};
    state.side.counters.i_soon = is_i_soon(position_.held, position_.pieces);
    visit(root_, state, pass);
    budget_ = nullptr;
}

void Tree::visit(Node& node, const State& state, int depth) {
    const PieceSet pieces = pieces_at(state);
    std::int64_t sum = 0;
    if (node.first_list == Node::kUnexpanded) {
        sum = expand(node, state, pieces);
    } else {
        for (std::uint32_t at = node.first_list; const Piece piece : pieces) {
            const std::span<Node> list = lists_[at++];
            if (!list.empty()) visit_list(list, state, piece, depth);
            sum += list.empty() ? loss_at(state) : list.front().score;
        }
    }
    node.score = mean(sum, pieces.size());
}

void Tree::visit_list(std::span<Node> list, const State& state, Piece piece, int depth) {
    const std::int64_t first_edge = list[std::min<std::size_t>(beam_width(state.ply, piece), list.size()) - 1].score;
    std::int64_t edge = first_edge;
    for (Node& child : list) {
        if (child.score < edge || budget_->is_exhausted()) break;
        const int child_depth = child.score <= first_edge - kReductionMargin * worths_.unit ? depth - 1 : depth;
        if (child_depth <= state.ply + 1 || child.is_won) continue;
        visit(child, below(state, piece, child.move), child_depth);
        edge = std::min(edge, child.score);
    }
    sort_best_first(list);
}

/// Kubisme knows nothing of odds or bags: any of the seven may come.
PieceSet Tree::pieces_at(const State& state) const {
    const KnownPieces& known = position_.pieces;
    if (state.ply < known.size()) return PieceSet::of(known[state.ply]);
    const Seed of_move{position_.samples.output(position_.move_number)};
    return options_.sample(PieceSet::all(), of_move, state.path, state.ply - known.size());
}

int Tree::beam_width(int ply, Piece piece) const {
    const int width = options_.width_at(ply);
    if (ply >= std::ssize(kBeams)) return width;
    const int widest = kBeams[ply][index_of(Piece::T)];
    return (width * kBeams[ply][index_of(piece)] + widest - 1) / widest;
}

std::int64_t Tree::mean(std::int64_t sum, int count) const {
    // The original halves by a shift, which rounds down, and otherwise divides, which rounds toward 0.
    const std::int64_t grains = sum / worths_.grain;
    return (count == 2 ? grains >> 1 : grains / count) * worths_.grain;
}

/// The rows that follow ply 1 enter on time, but only once its node is expanded. Those that follow a later ply enter
/// one piece late.
Tree::State Tree::below(const State& state, Piece piece, Move move) {
    State next = state;
    const Outcome outcome = next.side.play(context_.rules, move);
    ++next.ply;
    next.side.counters.i_soon = is_i_soon(position_.held, position_.pieces, next.ply);
    next.path = state.path << 3U | index_of(piece);
    next.luck = luck_after(state.luck, move);
    for (const auto terms : {context_.term_table.move_terms(), context_.term_table.fact_move_terms()}) {
        if (terms.empty()) continue;
        moves_.add(state.side.board, move, facts_of(state.side.counters, outcome, next.side.counters));
        next.move_terms += moves_.score(terms).front();
    }
    if (const Incoming& incoming = forecast_.after(std::max(state.ply, 1)); state.ply != 1 && incoming.any()) {
        next.has_overflowed = !has_room(next.side, incoming);
        if (!next.has_overflowed) receive(next.side, incoming, next.luck);
    }
    return next;
}

bool Tree::has_room(const Side& side, const Incoming& incoming) const {
    return side.board.height() + incoming.garbage + (incoming.solid ? 1 : 0) <=
           context_.rules.height_left(side.counters);
}

void Tree::receive(Side& side, const Incoming& incoming, Seed luck) const {
    side.counters.solid_rows += incoming.solid ? 1 : 0;
    if (incoming.garbage == 0) return;
    Dice dice{luck};
    // Kubisme has the rows with one hole and those with two the wrong way round.
    add_garbage_rows(side.board, context_.rules.field.width, incoming.garbage, incoming.sent_before + 1,
                     context_.rules.versus, dice);
}

/// Scores the children of all the pieces in one call of the kernel. Returns the sum of each piece's best.
std::int64_t Tree::expand(Node& node, const State& state, PieceSet pieces) {
    children_.clear();
    lifted_.clear();
    std::array<std::size_t, kPieceCount> ends{};
    const Quiet quiet = quiet_at(state);
    for (const Piece piece : pieces) {
        if (!state.has_overflowed) add_moves(state, piece, quiet);
        ends[index_of(piece)] = children_.size();
    }
    const std::span<const Score> scores = moves_.score_in_full();

    const bool can_skip =
        state.side.counters.skips > 0 && !state.has_overflowed &&
        (state.ply > 0 || FallingPiece::spawn(context_.rules, state.side.board, *pieces, state.side.counters)) &&
        add_child(state, {Move{}, false}, skip_);
    std::optional<Node> skip;
    if (can_skip) (skip = children_.back())->score = state.move_terms + skip_.score_in_full().front();

    node.first_list = static_cast<std::uint32_t>(lists_.size());
    const std::uint64_t nodes_before = nodes_;
    std::int64_t sum = 0;
    for (std::size_t first = 0; const Piece piece : pieces) {
        const std::size_t count = ends[index_of(piece)] - first;
        sum += add_list(state, std::span(children_).subspan(first, count), scores.subspan(first, count), skip);
        first += count;
    }
    budget_->spend(nodes_ - nodes_before);
    return sum;
}

Tree::Quiet Tree::quiet_at(const State& state) const {
    const Side& side = state.side;
    const Incoming incoming = state.ply >= 2 ? forecast_.after(state.ply) : Incoming{};
    Counters after = context_.rules.after(side.counters, {});
    after.solid_rows = side.counters.solid_rows + (incoming.solid ? 1 : 0);
    const bool has_room = !incoming.solid || side.board.height() + 4 <= context_.rules.height_left(after);
    return {incoming.garbage == 0 && has_room, facts_of(side.counters, {}, after),
            nearly_full_rows(context_.rules.field.width, [&](int x) { return side.board.columns[x]; })};
}

void Tree::add_moves(const State& state, Piece piece, const Quiet& quiet) {
    const Side& side = state.side;
    const Rules& rules = context_.rules;
    generate(context_.reach_table(piece, side.counters.solid_rows, side.counters.orientation()), side.board,
             context_.query_at(state.ply).drops_only, found_, keeps_leaves(state) ? Order::Original : Order::Any);
    if (state.ply == 0) {
        std::erase_if(found_, [&](Found found) { return std::ranges::count(legal_, found.move, &Landing::move) == 0; });
    }

    // A piece fills a row that lacks just as many cells as it has there.
    std::array<Column, kShapeCount> clearing_rows;
    for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) {
        clearing_rows[shape] = quiet.is_usual ? 0 : ~Column{0};
        for (int row = 0; row < kShapeHeights[shape]; ++row)
            clearing_rows[shape] |= quiet.lacking[kRowCells[shape][row] - 1] >> row;
    }
    for (const Found found : found_) {
        if ((clearing_rows[found.move.shape_index()] >> found.move.y() & 1U) != 0 ||
            (piece == Piece::T && looks_like_t_spin(rules, side.board, found.move))) {
            add_child(state, found, moves_);
        } else {
            moves_.add(side.board, found.move, quiet.facts);
            Node& child = children_.emplace_back();
            child.move = found.move;
            child.is_drop = found.is_drop;
        }
    }
}

/// Returns false if incoming rows would push the child out of the field.
bool Tree::add_child(const State& state, Found found, MoveScorer& scorer) {
    Side child = state.side;
    const Outcome outcome = child.play(context_.rules, found.move);
    const Board* parent = &state.side.board;
    Move move = found.move;
    if (const Incoming& incoming = forecast_.after(state.ply); state.ply >= 2 && incoming.any()) {
        if (!has_room(child, incoming)) return false;
        // Lifting the parent and the move gives the same board as lifting the child.
        child.board = *parent;
        receive(child, incoming, luck_after(state.luck, move));
        parent = &lifted_.emplace_back(child.board);
        if (move.exists()) move = Move::at(move.shape_index(), move.x(), move.y() + incoming.garbage);
    }
    scorer.add(*parent, move, facts_of(state.side.counters, outcome, child.counters));
    const std::int64_t points = child.counters.points;
    const bool is_won =
        state.ply < options_.win_plies && points > state.side.counters.points && forecast_.wins(state.ply + 1, points);
    children_.push_back({.move = found.move, .is_drop = found.is_drop, .is_won = is_won});
    return true;
}

/// Returns the best score.
std::int64_t Tree::add_list(const State& state, std::span<const Node> children, std::span<const Score> scores,
                            const std::optional<Node>& skip) {
    const std::size_t size = children.size() + (skip ? 1 : 0);
    nodes_ += size;
    if (!keeps_leaves(state)) {
        if (scores.empty()) return skip ? skip->score : loss_at(state);
        const std::int64_t best = state.move_terms + std::ranges::max(scores);
        return skip ? std::max(best, skip->score) : best;
    }

    Node* const list = std::pmr::polymorphic_allocator<Node>(&memory_).allocate(size);
    // Counting the better children gives each its place without a branch, which sorting by comparisons mispredicts.
    for (std::size_t i = 0; i < children.size(); ++i) {
        int place = 0;
        for (const Score other : scores) place += other > scores[i] ? 1 : 0;
        for (const Score earlier : scores.first(i)) place += earlier == scores[i] ? 1 : 0;
        Node* const child = std::construct_at(list + place, children[i]);
        child->score = child->is_won ? worths_.win_in(state.ply + 1) : state.move_terms + scores[i];
    }
    if (skip) std::construct_at(list + children.size(), *skip);
    if (skip || state.ply < Forecast::kSeenPlies) sort_best_first({list, size});
    lists_.emplace_back(list, size);
    return size == 0 ? loss_at(state) : list->score;
}

}  // namespace minolab::kubisme
