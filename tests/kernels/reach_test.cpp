// The flood fill against the breadth-first search, and every kick against answers that do not come from its table.
#include "kernels/reference/reach.hpp"

#include <algorithm>
#include <set>

#include "kernels/reference/grid.hpp"
#include "search/game/falling.hpp"
#include "search/moves/landing_list.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

using Reached = std::tuple<int, int, int, bool>;  // parent, move, spin, and whether it is a drop

/// One of the built-in systems, or one with random kicks, under random settings.
Movement random_movement(Dice& dice, const Field& field) {
    Movement movement{.pieces = rotation_system(static_cast<RotationName>(dice.roll(0, 4))),
                      .half_turns = dice.chance(40),
                      .wall_kicks_only = dice.chance(20),
                      .spawn_offset = {dice.chance(80) ? 0 : dice.roll(-2, 2), dice.chance(60) ? 0 : dice.roll(-3, 6)},
                      .spawn_tries = dice.roll(1, 3),
                      .visible_rows = dice.chance(50) ? field.height : dice.roll(4, field.height),
                      .lock_out = dice.chance(50),
                      .ceiling = dice.chance(25),
                      .spins = static_cast<SpinRule>(dice.roll(0, 2))};
    if (dice.chance(75)) return movement;
    for (States& states : movement.pieces) {
        for (State& state : states) {
            for (Kicks& kicks : state.kicks) {
                kicks.count = dice.roll(0, Kicks::kCapacity);
                for (Cell& kick : kicks.offsets) kick = {dice.roll(-2, 2), dice.roll(-kFarthestKick, kFarthestKick)};
            }
        }
    }
    return movement;
}

/// Pieces dropped anywhere leave the overhangs and nooks that tucks and spins need.
Board littered_board(Dice& dice, const Field& field, int tallest) {
    Board board;
    for (int piece = dice.roll(0, field.width * tallest / 4); piece > 0; --piece) {
        const int shape = dice.roll(0, kShapeCount - 1);
        const Move move = reference::drop({field, board}, shape, dice.roll(0, field.width - kShapes[shape].width));
        if (move.y() + move.shape().height() <= tallest) board.play(move, field.width);
    }
    return board;
}

/// The placements that `land` lists, and the drops that it implies.
std::multiset<Reached> found_by_kernel(Isa isa, const ReachTable& reach_table, const std::vector<Board>& boards,
                                       LandingQuery query) {
    std::vector<std::uint64_t> barred(boards.size());
    LandingList list;
    std::multiset<Reached> found;
    for (const Landing& one : list.find(kernels_for(isa), reach_table, pointers_to(boards), query, barred.data())) {
        if (one.rows != Board(boards[one.parent]).play(one.move, reach_table.field.width))
            FAIL("the rows cleared differ");
        found.emplace(one.parent, one.move.code, static_cast<int>(one.spin), one.is_drop);
    }
    for (int parent = 0; query.implied != Implied::None && parent < std::ssize(boards); ++parent) {
        const reference::Grid grid(reach_table.field, boards[parent]);
        for (int shape = first_shape(reach_table.piece), bit = 0; shape < end_shape(reach_table.piece); ++shape) {
            for (int x = 0; x + kShapes[shape].width <= reach_table.field.width; ++x) {
                if ((barred[parent] >> bit++ & 1U) != 0) continue;
                const Move move = drop(grid, shape, x);
                found.emplace(parent, move.code, 0, true);
                if (query.implied == Implied::QuietDrops && play(grid, move).rows_cleared > 0)
                    FAIL("a clear is implied");
            }
        }
    }
    return found;
}

void check_random_movement(std::uint64_t seed, int most_boards) {
    INFO("seed " << seed);
    Dice dice(seed);
    const Field field{dice.roll(kMinSide, kMaxWidth), dice.roll(kMinSide + 2, kMaxHeight),
                      dice.chance(80) ? Overflow::Before : Overflow::After};
    const Movement movement = random_movement(dice, field);
    const int solid_rows = dice.chance(80) ? 0 : 2;
    const Piece piece = dice.chance(40) ? Piece::T : dice.piece();
    const ReachTable reach_table(movement, field, piece, solid_rows);
    const LandingQuery query{dice.chance(20), static_cast<Implied>(dice.roll(0, 2))};

    std::vector<Board> boards(dice.roll(1, most_boards));
    std::multiset<Reached> expected;
    for (int parent = 0; Board & board : boards) {
        const int tallest = std::min(reach_table.field.height,
                                     std::array{6, 13, 15, 31, kMaxHeight}[dice.roll(0, 4)] - dice.roll(0, 1));
        board = dice.chance(50) ? littered_board(dice, field, tallest) : random_board(dice, field, tallest);
        const reference::Grid grid(reach_table.field, board);
        reference::Reach(movement, field, board, piece, solid_rows).for_each([&](Placement one) {
            const bool is_drop = one.spin == Spin::None && drop(grid, one.move.shape_index(), one.move.x()) == one.move;
            if (is_drop || !query.drops_only)
                expected.emplace(parent, one.move.code, static_cast<int>(one.spin), is_drop);
        });
        ++parent;
    }
    for (const Isa isa : available_isas()) {
        INFO(name_of(isa));
        std::vector<Reached> differences;
        std::ranges::set_symmetric_difference(found_by_kernel(isa, reach_table, boards, query), expected,
                                              std::back_inserter(differences));
        for (const auto& [parent, code, spin, is_drop] : differences) {
            const Move move{static_cast<std::int16_t>(code)};
            FAIL("board " << parent << ", shape " << move.shape_index() << " at " << move.x() << "," << move.y()
                          << ", spin " << spin);
        }
        SUCCEED();
    }
}

TEST_CASE("every ISA finds the placements and spins that a breadth-first search finds, under any movement", "[long]") {
    for (std::uint64_t seed = 1; seed <= 2500; ++seed) check_random_movement(seed, 8);
}

TEST_CASE("the flood fill agrees with the search on full and part-filled vectors", "[emulated][long]") {
    for (std::uint64_t seed = 10'001; seed <= 10'030; ++seed) check_random_movement(seed, 200);
}

TEST_CASE("counting after moves agrees with playing them and searching", "[emulated][long]") {
    for (std::uint64_t seed = 1; seed <= 150; ++seed) {
        INFO("seed " << seed);
        Dice dice(seed);
        const Field field{dice.roll(kMinSide, 11), dice.roll(kMinSide, kMaxHeight),
                          dice.chance(80) ? Overflow::Before : Overflow::After};
        const Movement movement = random_movement(dice, field);
        const ReachTable reach_table(movement, field, dice.chance(40) ? Piece::T : dice.piece());
        std::vector<Board> boards(dice.roll(1, 4));
        std::vector<Landing> moves;
        std::uint64_t expected = 0;
        for (std::uint16_t parent = 0; Board & board : boards) {
            board =
                dice.chance(50) ? littered_board(dice, field, field.height) : random_board(dice, field, field.height);
            reference::Reach(movement, field, board, dice.piece()).for_each([&](Placement one) {
                moves.push_back({one.move, one.spin, false, parent});
                const Board child = reference::play({field, board}, one.move).after_clear.board();
                reference::Reach(movement, field, child, reach_table.piece).for_each([&](Placement) { ++expected; });
            });
            ++parent;
        }
        for (const Isa isa : available_isas()) {
            INFO(name_of(isa));
            REQUIRE(kernels_for(isa).reach.count_after(reach_table, pointers_to(boards), moves, false) == expected);
        }
    }
}

using Tests = std::vector<Cell>;

/// Steps by letter, such as "l lu dd".
Tests steps(std::string_view text) {
    Tests tests(2);
    for (const char step : text) {
        if (step == ' ') tests.emplace_back();
        tests.back().x += (step == 'r' ? 1 : 0) - (step == 'l' ? 1 : 0);
        tests.back().y += (step == 'u' ? 1 : 0) - (step == 'd' ? 1 : 0);
    }
    return tests;
}

/// SRS as its makers define it: each state has five reference points, and a test lays the new state's on the old one's.
Tests srs_by_reference_points(Piece piece, int from, int to) {
    using Points = std::array<std::array<Cell, 5>, kStateCount>;
    constexpr Points kOthers = {
        {{}, {{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}}}, {}, {{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}}}}};
    constexpr Points kBar = {{{{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}}},
                              {{{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}}},
                              {{{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}}},
                              {{{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}}}}};
    const Points& points = piece == Piece::I ? kBar : kOthers;
    Tests tests;
    for (int i = 0; i < 5; ++i) {
        tests.push_back({points[from][i].x - points[to][i].x - (points[from][0].x - points[to][0].x),
                         points[from][i].y - points[to][i].y - (points[from][0].y - points[to][0].y)});
    }
    return tests;
}

/// SRS+ is symmetric: each turn of the I by way of L mirrors the one by way of R.
Tests srs_plus_bar(int from, int to) {
    if (from != 3 && to != 3) {
        if (from != 1) return steps(from == 0 ? "r ll lld ruu" : "ll r llu rdd");
        return steps(to == 0 ? "l rr ldd rru" : "l rr luu rrd");
    }
    Tests tests = srs_plus_bar(from == 3 ? 1 : from, to == 3 ? 1 : to);
    for (Cell& test : tests) test.x = -test.x;
    return tests;
}

Tests expected_tests(RotationName name, Piece piece, int from, int to) {
    const bool is_half = (from + 2) % kStateCount == to;
    if (name == RotationName::Dee) {
        constexpr std::array kBar = {"l ll r", "d u uu", "l r rr", "d dd u"};
        return is_half ? Tests(1) : steps(piece == Piece::I ? kBar[to] : "l r d u");
    }
    if (name == RotationName::Tetrinet) return is_half ? Tests(1) : steps("r l rr ll");
    if (name == RotationName::NoKicks) return Tests(1);
    if (is_half) {
        Tests tests = steps(std::array{"u ur ul r l", "r ruu ru uu u", "d dl dr l r", "l luu lu uu u"}[from]);
        tests.resize(name == RotationName::Srs ? 2 : tests.size());
        return tests;
    }
    return name == RotationName::SrsPlus && piece == Piece::I ? srs_plus_bar(from, to)
                                                              : srs_by_reference_points(piece, from, to);
}

/// Walls a piece in, with room only where it stands and where two of the tests would put it.
void check_turn_in_rock(RotationName name, Piece piece, int from, Rotation rotation, int first, int second) {
    const int to = turned(from, rotation);
    const States& states = rotation_system(name)[index_of(piece)];
    const Tests tests = expected_tests(name, piece, from, to);
    Rules rules;
    rules.field = {14, 14};
    rules.movement = {.pieces = rotation_system(name), .half_turns = true, .spawn_offset = {0, -6}};
    std::ranges::rotate_copy(states, states.begin() + from, rules.movement.pieces[index_of(piece)].begin());
    const Cell origin = rules.movement.spawn(rules.field);
    const auto move_at = [&](int state, Cell offset) {
        return Move::at(states[state].shape, origin.x + offset.x + states[state].corner.x,
                        origin.y + offset.y + states[state].corner.y);
    };

    Board rock;
    std::fill_n(rock.columns.begin(), 13, (Column{1} << 14) - 1);
    for (const Move move : {move_at(from, {}), move_at(to, tests[first]), move_at(to, tests[second])}) {
        for (const Cell cell : move.cells()) rock.columns[cell.x] &= ~(Column{1} << cell.y);
    }
    const Cell taken = *std::ranges::find_if(tests, [&](Cell test) {
        return std::ranges::none_of(move_at(to, test).cells(), [&](Cell cell) { return rock.filled(cell.x, cell.y); });
    });

    FallingPiece falling = FallingPiece::spawn(rules, rock, piece).value();
    REQUIRE(falling.press(std::array{Input::Clockwise, Input::Half, Input::Anticlockwise}[static_cast<int>(rotation)]));
    REQUIRE(falling.placement().move.code == move_at(to, taken).code);
    falling.press(Input::HardDrop);
    LandingList list;
    const auto found =
        list.find(kernels_for(best_isa()), {rules.movement, rules.field, piece}, std::array{&std::as_const(rock)}, {});
    REQUIRE(std::ranges::count(found, falling.placement().move, &Landing::move) == 1);
}

TEST_CASE("each kick of each table is taken when it is the first with room") {
    for (std::size_t system = 0; system < kRotationNames.size(); ++system) {
        const auto name = static_cast<RotationName>(system);
        for (const Piece piece : {Piece::I, Piece::T, Piece::Z, Piece::S, Piece::J, Piece::L}) {
            for (int turn = 0; turn < 3 * kStateCount; ++turn) {
                const int from = turn / 3;
                const Rotation rotation = kRotations[turn % 3];
                const auto count = static_cast<int>(expected_tests(name, piece, from, turned(from, rotation)).size());
                INFO(kRotationNames[system] << " " << letter_of(piece) << " from " << from << " to "
                                            << turned(from, rotation));
                REQUIRE(rotation_system(name)[index_of(piece)][from].kicks_of(rotation).count == count - 1);
                for (int first = 0; first < count; ++first) {
                    for (int second = first; second < count; ++second) {
                        check_turn_in_rock(name, piece, from, rotation, first, second);
                    }
                }
            }
        }
    }
}

}  // namespace
}  // namespace minolab::test
