// The focused search against a naive recursion over the cell-by-cell reference.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiments/formats/bot_file.hpp"
#include "experiments/system/machine.hpp"
#include "kernels/reference/net.hpp"
#include "search/focused/searcher.hpp"
#include "support/catch.hpp"
#include "support/nets.hpp"

namespace minolab::test {
namespace {

BotSpec focused_bot(Dice& dice, int width) {
    BotSpec bot = load_bot("dellacherie").bot;
    bot.nets.nets = {{"random", std::make_shared<const Net>(random_net(dice, {width}, 0.1F))}};
    bot.nets.nets[0].weight = 50;
    bot.search.searcher = "focused";
    return bot;
}

Position focused_position(Dice& dice, const Field& field, int known) {
    Position position;
    position.board = random_board(dice, field, field.height - 1);
    for (int i = 0; i < known; ++i) position.pieces.push_back(dice.piece());
    return position;
}

/// In risks, over every drop and every piece.
class NaiveRisk {
public:
    NaiveRisk(const BotSpec& bot, const Rules& rules, const KnownPieces& known)
        : net_(*bot.nets.nets[0].net),
          net_weight_(bot.nets.nets[0].weight),
          scoring_(bot.scoring(rules)),
          options_(bot.search),
          rules_(rules),
          known_(known),
          chances_(chances_of(rules.odds)) {}

    /// The lowest risk that a drop of the piece at this ply leaves.
    double best(const reference::Grid& grid, Piece piece, int ply) const {
        std::vector<reference::Played> drops;
        double best_terms = -INFINITY;
        for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) {
            for (int x = 0; x + kShapes[shape].width <= rules_.field.width; ++x) {
                const reference::Played played = play(grid, drop(grid, shape, x));
                if (!played.loses) best_terms = std::max(best_terms, terms_of(drops.emplace_back(played)));
            }
        }
        std::array<double, kPieceCount + 1> least;
        least.fill(INFINITY);
        for (const reference::Played& played : drops) {
            const double charge = (best_terms - terms_of(played)) / net_weight_;
            double mean = 0;
            for (int next = 0; next < kPieceCount; ++next) {
                const double after = risk(played.after_clear, static_cast<Piece>(next), ply + 1, charge);
                least[next] = std::min(least[next], after);
                mean += chances_[next] * after;
            }
            least.back() = std::min(least.back(), mean);
        }
        if (ply + 1 < known_.size()) return least[index_of(known_[ply + 1])];
        if (ply == 0 || rules_.preview == 0 || std::isinf(least.back())) return least.back();
        return std::inner_product(chances_.begin(), chances_.end(), least.begin(), 0.0);
    }

private:
    double terms_of(const reference::Played& played) const {
        const TermTable& table = scoring_.term_table();
        return score(table.all_terms(), played, table.moment()) / scoring_.points_per_unit();
    }

    double risk(const reference::Grid& grid, Piece piece, int ply, double charge) const {
        const double own =
            std::exp(charge - reference::evaluate(net_.integers.view(), chances_, grid).of[index_of(piece)] / 4096.0);
        if (ply == options_.depth || (ply < known_.size() && piece != known_[ply]) || chances_[index_of(piece)] == 0)
            return own;
        const double found = best(grid, piece, ply);
        if (std::isinf(found)) return 1;
        return std::pow(own, 1 - options_.blend) *
               std::pow(net_.schooling.discount * std::min(found, 1.0), options_.blend);
    }

    const Net& net_;
    double net_weight_;
    Scoring scoring_;
    SearchOptions options_;
    Rules rules_;
    KnownPieces known_;
    Chances chances_;
};

TEST_CASE("with nodes to spare, the focused search finds the risk of a naive expectimax", "[long]") {
    Dice dice(21);
    int compared = 0;
    for (int round = 0; round < 24; ++round) {
        INFO("round " << round);
        Rules rules;
        rules.field = {4, dice.roll(4, 7)};
        rules.preview = dice.roll(0, 1);
        if (round % 4 == 3) rules.odds = PieceOdds({1, 0, 1, 4, 4, 2, 3});
        BotSpec bot = focused_bot(dice, 4);
        bot.search.widths = {kKeepAll};
        bot.search.blend = dice.chance(50) ? 1 : 0.75;
        // Merged boards share one charge, which this recursion cannot follow. Only a blend would show it.
        if (bot.search.blend < 1) bot.nets.nets[0].weight = 1e6;
        bot.search.depth = 1 + round % 3;
        bot.search.nodes = 1'000'000;
        Position position = focused_position(dice, rules.field, 0);
        for (int known = dice.roll(1, 2); known > 0; --known)
            position.pieces.push_back(rules.odds.deal(dice.roll(0, 999)));

        const focused::FocusedSearcher searcher(bot, rules, best_isa());
        const Analysis analysis = searcher.analyse(position);
        const double risk =
            NaiveRisk(bot, rules, position.pieces).best({rules.field, position.board}, position.pieces[0], 0);
        CHECK(analysis.best.exists() == std::isfinite(risk));
        if (analysis.candidates.size() < 2) continue;  // a forced move is not searched
        CHECK(searcher.scale().in_weight_units(analysis.best.value) == Approx(-std::log(risk)).margin(0.003));
        ++compared;
    }
    CHECK(compared >= 12);
}

TEST_CASE("the focused search decides alike alone and among many, on any ISA and thread count, within its nodes") {
    Dice dice(22);
    for (const int preview : {0, 1}) {
        Rules rules;
        rules.field = {10, 14};
        rules.preview = preview;
        BotSpec bot = focused_bot(dice, 10);
        bot.search.widths = {6, 3};
        bot.search.depth = preview == 0 ? 5 : 12;
        if (preview > 0) bot.search.nodes = 700;
        std::vector<Position> positions(9);
        std::vector<const Position*> list;
        std::vector<Analysis> alone;
        for (Position& position : positions) {
            list.push_back(&(position = focused_position(dice, rules.field, preview + 1)));
            alone.push_back(focused::FocusedSearcher(bot, rules, Isa::Scalar).analyse(position));
            CHECK(alone.back().evaluations <= bot.search.nodes.value_or(UINT64_MAX));
        }
        CHECK(std::ranges::max(alone, {}, &Analysis::evaluations).evaluations > (preview > 0 ? 690 : 100));
        for (const Isa isa : available_isas()) {
            std::vector<Decision> decisions(list.size());
            with_threads(1 + static_cast<int>(isa),
                         [&] { focused::FocusedSearcher(bot, rules, isa).choose(list, decisions); });
            for (std::size_t i = 0; i < list.size(); ++i) {
                CHECK(decisions[i].move.code == alone[i].best.move.code);
                CHECK(decisions[i].evaluations == alone[i].evaluations);
            }
        }
    }
}

TEST_CASE("the focused search grows a board once, however many lines lead to it") {
    // By hand: an O has 3 drops on an empty field 4 wide, and two of them leave 8 boards, since left then right is
    // right then left. Each has 3 more drops.
    Dice dice(23);
    Rules rules;
    rules.field = {4, 8};
    BotSpec bot = focused_bot(dice, 4);
    bot.search.widths = {kKeepAll};
    bot.search.depth = 3;
    bot.search.nodes = 10'000;
    Position position;
    for (int i = 0; i < 4; ++i) position.pieces.push_back(Piece::O);
    const Analysis analysis = focused::FocusedSearcher(bot, rules, best_isa()).analyse(position);
    CHECK(analysis.evaluations == 3 + 3 * 3 + 8 * 3);
    CHECK(analysis.line.size() == 3);
}

}  // namespace
}  // namespace minolab::test
