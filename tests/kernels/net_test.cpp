// The net's kernels against their plain twin, and against arithmetic in doubles.
#include "kernels/reference/net.hpp"

#include <cmath>

#include "support/catch.hpp"
#include "support/nets.hpp"

namespace minolab::test {
namespace {

TEST_CASE("risks and safeties are the exponential and the logarithm") {
    for (Safety safety = -kSafest; safety <= kSafest; safety += 37) {
        const double risk = std::exp(-static_cast<double>(safety) / kNat);
        REQUIRE(std::abs(risk_of(safety) / risk - 1) < 2e-5);
        REQUIRE(safety_of(static_cast<float>(risk)) == safety);
    }
}

TEST_CASE("a net's inputs are those of its definition, on a board worked out by hand") {
    // Heights 3, 1, 0, 2 make the level 2. The hole is in column 0, one under its top.
    const Board board = draw("#.../...#/##.#");
    const std::array<int, 19> values = {16 * 9 + 8,
                                        16 * 7,
                                        16 * 6,
                                        16 * 8,  // the tops
                                        8 * 3 + 3,
                                        5,
                                        6,
                                        4,                   // the highest holes, and the free rows
                                        49 * 1 + 7 * 2 + 5,  // steps of -2, -1 and 2
                                        8 * 4,
                                        8 * 3,
                                        8 * 2 + 4 + 1,
                                        8 * 1,
                                        0,
                                        0,
                                        0,
                                        0,  // rows 3 down to -4
                                        8 * 4 + 3,
                                        1};
    NetInput expected{.room = 24 - 6};
    for (int slot = 0; slot < 19; ++slot) expected.rows[slot] = NetLayout{4}.first_row(slot) + values[slot];
    CHECK((reference::net_input({{4, 6}, board}) == expected));
    CHECK(NetLayout{4}.slots() == 19);
    CHECK(NetLayout{10}.rows() == 7329);
}

TEST_CASE("every ISA gives a net the twin's inputs and safeties, and the same bits as the others") {
    Dice dice(11);
    const Chances chances = {0.25F, 0, 0.125F, 0.125F, 0.25F, 0.125F, 0.125F};
    for (int round = 0; round < 12; ++round) {
        const Field field{std::array{10, 4, 16, 7}[round % 4], dice.roll(4, round % 3 == 0 ? 11 : kMaxHeight)};
        const Net net =
            random_net(dice, {field.width, round % 5 == 4 ? 128 : 64, round % 3 == 2 ? 64 : 32}, round == 7 ? 5 : 0.2F);
        std::vector<Board> boards;
        std::vector<Move> moves;
        for (int count = dice.roll(1, 70); count > 0; --count) {
            const Board& board = boards.emplace_back(random_board(dice, field, field.height));
            const int shape = dice.roll(0, kShapeCount - 1);
            moves.push_back(board.drop(shape, dice.roll(0, field.width - kShapes[shape].width)));
        }
        std::vector<Safeties> first;
        for (const Isa isa : available_isas()) {
            INFO("round " << round << " on " << name_of(isa));
            std::vector<NetInput> inputs(boards.size());
            std::vector<Safeties> found(2 * boards.size());
            const NetKernels& kernels = net_kernels_for(isa);
            kernels.read_inputs(field, pointers_to(boards), inputs.data());
            kernels.evaluate(net.integers.view(), field, chances, pointers_to(boards), nullptr, found.data());
            kernels.evaluate(net.integers.view(), field, chances, pointers_to(boards), moves.data(),
                             &found[boards.size()]);
            for (std::size_t i = 0; i < boards.size(); ++i)
                REQUIRE((inputs[i] == reference::net_input({field, boards[i]})));
            if (!first.empty()) {
                REQUIRE((found == first));
                continue;
            }
            first = found;
            for (std::size_t i = 0; i < found.size(); ++i) {
                const reference::Grid grid(field, boards[i % boards.size()]);
                const Safeties expected =
                    reference::evaluate(net.integers.view(), chances,
                                        i < boards.size() ? grid : play(grid, moves[i - boards.size()]).after_clear);
                REQUIRE(found[i].of == expected.of);
                REQUIRE(std::abs(found[i].undealt - expected.undealt) <= 1);
            }
        }
    }
}

TEST_CASE("a net in integers is within a fiftieth of a nat of the same net in doubles") {
    Dice dice(12);
    const Field field;
    const NetShape shape{10, 128, 64};
    const Net net = random_net(dice, shape);
    const auto layer = [&](const std::vector<double>& units, std::size_t weights, int outputs) {
        const float* const biases = &net.weights[weights + units.size() * outputs];
        std::vector<double> sums(biases, biases + outputs);
        for (std::size_t i = 0; i < units.size() * outputs; ++i)
            sums[i % outputs] += std::max(units[i / outputs], units[i / outputs] / 16) * net.weights[weights + i];
        return sums;
    };
    for (int round = 0; round < 30; ++round) {
        const reference::Grid grid(field, random_board(dice, field, 20));
        const NetInput input = reference::net_input(grid);
        std::vector<double> first(128);
        for (int i = 0; i < 128 * shape.layout().slots(); ++i)
            first[i % 128] += net.weights[input.rows[i / 128] * 128 + i % 128];
        const std::vector<double> outputs = layer(layer(first, shape.second(), 64), shape.third(), kOutputTile);
        const Safeties found = reference::evaluate(net.integers.view(), {1}, grid);
        for (int piece = 0; piece < kPieceCount; ++piece)
            CHECK(found.of[piece] / 4096.0 == Approx(outputs[piece] + 0.08 * input.room).margin(0.02));
    }
}

}  // namespace
}  // namespace minolab::test
