// Every ISA against the cell-by-cell reference, on every size of field.
#include <algorithm>
#include <list>
#include <set>

#include "kernels/lanes.hpp"
#include "kernels/reference/grid.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

/// Random terms, and the storage that they point to.
class RandomTerms {
public:
    RandomTerms(Dice& dice, const Field& field) : dice_(dice), field_(field) {
        const int plain_percent = dice.roll(20, 100);
        for (const FeatureInfo& info : feature_catalogue()) {
            // As large as can be without overflow, so that both halves of a weight are in play.
            const int largest = dice.chance(50) ? 9 : 50'000'000 / info.bound(field.width, field.height);
            if (dice.chance(plain_percent)) terms.push_back({probe(info), dice.roll(-largest, largest)});
        }
        while (dice.chance(40)) add_shaped_term(any_probe());
        // A plain weight on these only counts the columns or the pieces.
        for (const Feature itemised : {Feature::ColumnShapes, Feature::FlushDrops}) {
            if (dice.chance(30)) add_shaped_term({itemised});
        }
    }

    std::vector<Term> terms;

private:
    Probe probe(const FeatureInfo& info) { return {info.feature, dice_.roll(0, info.values(field_.width) - 1)}; }
    Probe any_probe() {
        return probe(feature_catalogue()[dice_.roll(0, static_cast<int>(feature_catalogue().size()) - 1)]);
    }

    void add_shaped_term(Probe of) {
        std::vector<Score>& curve = curves_.emplace_back(dice_.chance(50) ? dice_.roll(1, 30) : 0);
        for (Score& point : curve) point = dice_.roll(-500, 500);
        std::vector<Condition>& when = conditions_.emplace_back(dice_.roll(0, 2));
        for (Condition& condition : when) {
            condition = {any_probe(), static_cast<std::int16_t>(dice_.roll(0, 4)),
                         static_cast<std::int16_t>(dice_.roll(2, 60))};
        }
        const Probe small{dice_.chance(50) ? Feature::RowsCleared : Feature::MaxHeight};
        terms.push_back({of, dice_.roll(-9, 9), curve, dice_.chance(40) ? std::optional(small) : std::nullopt, when});
    }

    Dice& dice_;
    Field field_;
    std::list<std::vector<Score>> curves_;
    std::list<std::vector<Condition>> conditions_;
};

/// Best first, the earlier of equals first.
std::vector<Candidate> reference_drops(const TermTable& term_table, const Board& board, Piece piece, int parent) {
    const reference::Grid grid(term_table.field(), board);
    std::vector<Candidate> drops;
    for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) {
        for (int x = 0; x + kShapes[shape].width <= term_table.field().width; ++x) {
            const Move move = drop(grid, shape, x);
            const reference::Played played = play(grid, move);
            if (played.loses) continue;
            drops.push_back(
                {score(term_table.terms(), played, term_table.moment()), move, static_cast<std::uint16_t>(parent)});
        }
    }
    std::ranges::stable_sort(drops, std::greater{}, &Candidate::score);
    return drops;
}

void sort_by_parent_and_move(std::vector<Candidate>& candidates) {
    std::ranges::sort(candidates, {}, [](const Candidate& one) { return std::pair(one.parent, one.move.code); });
}

void check_place(const TermTable& term_table, const std::vector<Board>& boards, const std::vector<Candidate>& drops) {
    std::vector<const Board*> parents;
    std::vector<Move> moves;
    std::vector<Board> expected_children;
    std::vector<Score> expected_scores;
    std::vector<Stack> expected_stacks;
    const std::span<const Term> apart = term_table.terms().first(std::min<std::size_t>(term_table.terms().size(), 2));
    std::vector<Score> expected_apart(apart.size() * drops.size());
    for (const Candidate& candidate : drops) {
        parents.push_back(&boards[candidate.parent]);
        moves.push_back(candidate.move);
        const reference::Played played = reference::play({term_table.field(), *parents.back()}, candidate.move);
        for (std::size_t i = 0; i < apart.size(); ++i)
            expected_apart[i * drops.size() + expected_children.size()] =
                score(apart.subspan(i, 1), played, Moment::AfterClear);
        expected_children.push_back(played.after_clear.board());
        expected_scores.push_back(score(term_table.move_terms(), played, term_table.moment()));

        Board alone = *parents.back();
        const int cleared = alone.play(candidate.move, term_table.field().width);
        if (parents.back()->drop(candidate.move.shape_index(), candidate.move.x()) != candidate.move)
            FAIL("Board::drop differs");
        if (cleared != played.rows_cleared || alone != expected_children.back()) FAIL("Board::play differs");
        const auto of_child = [&](Feature feature) {
            return score(std::array{Term{{feature}, 1}}, played, Moment::AfterClear);
        };
        expected_stacks.push_back({static_cast<std::uint8_t>(cleared),
                                   static_cast<std::uint8_t>(of_child(Feature::MaxHeight)),
                                   static_cast<std::uint16_t>(of_child(Feature::AggregateHeight))});
    }
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        std::vector<Board> children(drops.size());
        std::vector<Score> scores(drops.size());
        kernels_for(isa).place(term_table, parents, moves.data(), children.data(), scores.data());
        REQUIRE((children == expected_children));
        REQUIRE(scores == expected_scores);

        children.assign(drops.size(), {});
        scores.resize(expected_apart.size());
        kernels_for(isa).score_apart(term_table, apart, parents, moves.data(), nullptr, children.data(), scores.data());
        REQUIRE((children == expected_children));
        REQUIRE(scores == expected_apart);

        std::vector<Board*> in_place;
        for (std::size_t i = 0; i < drops.size(); ++i) in_place.push_back(&(children[i] = *parents[i]));
        std::vector<Stack> stacks(drops.size());
        kernels_for(isa).play(term_table.field(), in_place, moves.data(), stacks.data());
        REQUIRE((children == expected_children));
        REQUIRE((stacks == expected_stacks));
    }
}

/// The kernels that play each board's best drop: in place, and in lanes. best[i] is that of boards[i].
void check_playing(const TermTable& term_table, const std::vector<Board>& boards, Piece piece,
                   std::span<const Candidate> best, const std::uint8_t* legal) {
    const int width = term_table.field().width;
    const int tallest = std::ranges::max(boards, {}, &Board::height).height();
    std::vector<Board> expected = boards;
    std::vector<Stack> stacks;
    for (std::size_t i = 0; i < boards.size(); ++i) {
        stacks.push_back(Stack::of(expected[i], width, legal[i] > 0 ? expected[i].play(best[i].move, width) : 0));
    }
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa) << ", playing");
        const Kernels& kernels = kernels_for(isa);
        std::vector<Board> children = boards;
        std::vector<Board*> list(boards.size());
        std::ranges::transform(children, list.begin(), [](Board& board) { return &board; });
        std::vector<PlayedDrop> played(boards.size());
        kernels.play_best(term_table, list, tallest, piece, played.data());
        REQUIRE((children == expected));
        for (std::size_t i = 0; i < boards.size(); ++i) {
            if (played[i].drop.move != best[i].move || played[i].drop.legal != legal[i] || played[i].stack != stacks[i])
                FAIL("board " << i);
        }

        const auto count = std::min<std::size_t>(kernels.lanes, boards.size());
        const auto are_low = [&](const std::vector<Board>& some) {
            return std::ranges::max(std::span(some).first(count), {}, &Board::height).height() <= kTallest16;
        };
        LaneBoards lanes;
        LaneDrops drops;
        REQUIRE(kernels.in_lanes.gather(term_table.field(), std::span(pointers_to(boards).data(), count), lanes) ==
                are_low(boards));
        if (!are_low(boards)) continue;
        REQUIRE(kernels.in_lanes.rank(term_table, lanes, PieceSet::of(piece), true, &drops) == are_low(expected));
        for (std::size_t i = 0; i < count; ++i) {
            if (drops.best[i] != best[i].score || drops.legal[i] != legal[i]) FAIL("lane " << i);
        }
    }
}

void check_kernels(const TermTable& term_table, const std::vector<Board>& boards, PieceSet pieces, int keep) {
    std::vector<Score> expected_best;
    std::vector<std::uint8_t> expected_legal;
    std::vector<Candidate> expected_kept;
    for (const Piece piece : pieces) {
        std::vector<Candidate> bests;
        for (int parent = 0; parent < std::ssize(boards); ++parent) {
            const std::vector<Candidate> drops = reference_drops(term_table, boards[parent], piece, parent);
            const Candidate best = drops.empty() ? Candidate{} : drops.front();
            bests.push_back(best);
            expected_best.push_back(best.score);
            expected_legal.push_back(static_cast<std::uint8_t>(drops.size()));
            std::copy_n(drops.begin(), std::min<std::size_t>(keep, drops.size()), std::back_inserter(expected_kept));

            for (const Isa isa : available_isas()) {
                INFO(name_of(isa) << ", alone");
                const BestDrop lone = kernels_for(isa).best_drop(term_table, boards[parent], piece);
                REQUIRE(std::tuple(lone.move.code, lone.legal) == std::tuple(best.move.code, std::ssize(drops)));
            }
        }
        check_playing(term_table, boards, piece, bests, &expected_legal[expected_legal.size() - boards.size()]);
    }
    sort_by_parent_and_move(expected_kept);

    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        std::vector<Score> best(expected_best.size());
        std::vector<std::uint8_t> legal(best.size());
        std::vector<Candidate> kept(best.size() * keep);
        const Ranking out{best.data(), legal.data(), kept.data()};
        kept.resize(kernels_for(isa).rank_drops(term_table, pointers_to(boards), pieces, keep, out));
        sort_by_parent_and_move(kept);
        REQUIRE(best == expected_best);
        REQUIRE(legal == expected_legal);
        REQUIRE((kept == expected_kept));
    }
    check_place(term_table, boards, expected_kept);
}

void check_random_case(std::uint64_t seed, int width, int height, int most_boards) {
    INFO("seed " << seed << " on " << width << "x" << height);
    Dice dice(seed);
    const Field field{width, height, dice.chance(50) ? Overflow::Before : Overflow::After};
    RandomTerms random(dice, field);
    const TermTable term_table(field, random.terms, dice.chance(80) ? Moment::AfterClear : Moment::BeforeClear);

    // The limits of each lane width, and one row more.
    const int tallest = std::array{kTallest16, kTallest16, kTallest16 + 1, kTallest32, kMaxHeight}[dice.roll(0, 4)];
    std::vector<Board> boards(dice.roll(1, most_boards));
    for (Board& board : boards) board = random_board(dice, field, std::min(tallest, height));
    const PieceSet pieces{static_cast<std::uint8_t>(dice.roll(1, 127))};
    check_kernels(term_table, boards, pieces, std::array{0, 1, 2, 8, kMaxDrops}[dice.roll(0, 4)]);
}

TEST_CASE("every ISA scores, ranks and places as the reference does on every size of field", "[long]") {
    for (int width = kMinSide; width <= kMaxWidth; ++width) {
        for (int height = kMinSide; height <= kMaxHeight; ++height) {
            check_random_case(100 * width + height, width, height, 5);
        }
    }
}

TEST_CASE("every ISA agrees with the reference on full and part-filled batches", "[emulated][long]") {
    Dice dice(1);
    for (std::uint64_t seed = 1; seed <= 40; ++seed) check_random_case(seed, dice.roll(4, 11), dice.roll(4, 30), 100);
}

TEST_CASE("drops that clear the lowest row are scored as the reference does, under each tracked feature",
          "[emulated]") {
    Dice dice(4);
    const Field field{7, 9};
    std::vector<Board> boards(13);
    for (Board& board : boards) {
        board = random_board(dice, field, 4);
        const int gap = dice.roll(0, field.width - 1);
        const int end = gap + dice.roll(1, 4);
        for (int x = 0; x < field.width; ++x) board.columns[x] = x >= gap && x < end ? 0 : board.columns[x] | 1U;
    }
    // Points too large for 16 bits.
    std::array<Score, 28> curve;
    for (Score& point : curve) point = dice.roll(-900'000, 900'000);
    for (const FeatureInfo& info : feature_catalogue()) {
        if (!is_tracked(info.feature) && info.feature != Feature::PieceCleared && info.feature != Feature::HoleCover)
            continue;
        INFO(info.name);
        std::array terms = {Term{{info.feature}, 70'001}};
        if (is_itemised(info.feature)) terms[0].curve = curve;
        const Moment moment = info.feature == Feature::AggregateHeight ? Moment::BeforeClear : Moment::AfterClear;
        check_kernels(TermTable(field, terms, moment), boards, PieceSet::all(), kMaxDrops);
    }
}

/// Scores a drop on each board, with random facts. Adds the reference's values to `seen`.
void check_with_facts(const TermTable& term_table, const std::vector<Board>& boards, Dice& dice,
                      std::set<Score>& seen) {
    std::vector<const Board*> parents;
    std::vector<Move> moves;
    std::vector<Facts> facts;
    std::vector<Score> expected;
    for (const Board& board : boards) {
        const reference::Grid grid(term_table.field(), board);
        const int shape = dice.roll(0, kShapeCount - 1);
        const Move move = drop(grid, shape, dice.roll(0, term_table.field().width - kShapes[shape].width));
        reference::Played played = play(grid, move);
        if (played.loses) continue;
        for (const FeatureInfo& info : feature_catalogue()) {
            if (is_fact(info.feature)) played.facts[info.feature] = static_cast<std::int16_t>(dice.roll(0, 1));
        }
        parents.push_back(&board);
        moves.push_back(move);
        facts.push_back(played.facts);
        expected.push_back(score(term_table.all_terms(), played, term_table.moment()));
    }
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        std::vector<Score> scores(expected.size());
        kernels_for(isa).score_with_facts(term_table, term_table.all_terms(), parents, moves.data(), facts.data(),
                                          scores.data());
        REQUIRE(scores == expected);
    }
    seen.insert(expected.begin(), expected.end());
}

TEST_CASE("each feature alone agrees with the reference, on boards where it takes several values") {
    Dice dice(2);
    const std::array fields = {Field{10, 11}, Field{5, 20, Overflow::After}, Field{16, 40}};
    std::array<std::vector<Board>, fields.size()> boards;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        for (int count = 0; count < (fields[i].width == 16 ? 4 : 24); ++count)
            boards[i].push_back(random_board(dice, fields[i], fields[i].height));
    }
    std::array<std::vector<Board>, fields.size()> rare = boards;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        for (int count = 0; count < (fields[i].width == 16 ? 50 : 1000); ++count)
            rare[i].push_back(board_of_gaps(dice, fields[i]));
    }
    for (int copy = 0; copy < 64; ++copy) {  // most drops spoil a slot
        rare[0].push_back(draw("##......../#........./#.#####..#/#..####..#/#.########"));
        rare[0].push_back(draw("...#....../#...######/##.#######/.#####..##/.#####...#/.######.##"));
    }
    // A plain weight on an itemised feature may only count the columns.
    std::array<Score, kShortCurvePoints> curve;
    for (Score& point : curve) point = dice.roll(1, 1000);

    for (const FeatureInfo& info : feature_catalogue()) {
        bool varies = false;
        for (std::size_t i = 0; i < fields.size(); ++i) {
            INFO(info.name << " on " << fields[i].width << "x" << fields[i].height);
            std::array terms = {Term{{info.feature, info.values(fields[i].width) - 1}, 1}};
            if (is_itemised(info.feature)) terms[0].curve = curve;
            const TermTable term_table(fields[i], terms);
            if (!needs_facts(info.feature)) check_kernels(term_table, boards[i], PieceSet::all(), kMaxDrops);
            std::set<Score> seen;
            check_with_facts(term_table, rare[i], dice, seen);
            varies = varies || seen.size() > 1;
        }
        INFO(info.name);
        CHECK(varies == (info.feature != Feature::Constant));
    }
}

}  // namespace
}  // namespace minolab::test
