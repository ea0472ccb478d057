#include "experiments/survival/guide.hpp"

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/formats/net_store.hpp"

namespace minolab {

BotSpec default_guide(const Setup& setup) {
    if (!setup.bot.nets.empty()) return setup.bot;
    BotSpec guide = load_bot("mino-net").bot;
    if (guide.nets.fits(setup.rules.field.width)) return guide;
    const Net blank = blank_net(setup.rules.field.width);
    guide.name = "room";
    guide.nets.nets = {{guide.name, keep_net(net_bytes(blank.shape, blank.schooling, blank.weights))}};
    return guide;
}

Guide::Guide(BotSpec bot, const Rules& rules, const Kernels& kernels)
    : bot_(std::move(bot)),
      rules_(rules),
      kernels_(kernels),
      net_(bot_.nets.for_game(rules).net),
      scoring_(bot_.scoring(rules)) {}

std::vector<Safeties> Guide::foresee(PositionList positions) const {
    std::vector<Safeties> safeties(positions.size());
    if (positions[0]->pieces.size() == 1) {
        std::vector<const Board*> boards;
        for (const Position* position : positions) boards.push_back(&position->board);
        net_kernels_for(kernels_.isa)
            .evaluate(net_->integers.view(), rules_.field, chances_of(rules_.odds), boards, nullptr, safeties.data());
        return safeties;
    }
    const auto shortlist = std::make_unique<Shortlist>(kernels_, scoring_.term_table(), rules_.odds);
    for (std::size_t first = 0; first < positions.size(); first += kBatchBoards) {
        const std::size_t count = std::min<std::size_t>(kBatchBoards, positions.size() - first);
        look_ahead(positions.subspan(first, count), *shortlist, &safeties[first]);
    }
    return safeties;
}

void Guide::look_ahead(PositionList positions, Shortlist& shortlist, Safeties* out) const {
    constexpr int kKept = 8;
    const int count = static_cast<int>(positions.size());
    std::vector<Board> boards(count);
    std::vector<const Board*> list(count);
    std::vector<PieceSet> pieces(count);
    std::vector<bool> is_doomed(count);
    for (int i = 0; i < count; ++i) list[i] = &(boards[i] = positions[i]->board);
    for (int ply = 0; ply + 1 < positions[0]->pieces.size(); ++ply) {
        for (int i = 0; i < count; ++i) pieces[i] = PieceSet::of(positions[i]->pieces[ply]);
        shortlist.list(net_->integers.view(), list, pieces, kKept);
        for (int i = 0; i < count; ++i) {
            const KnownPieces& known = positions[i]->pieces;
            const Shortlist::Siblings drops = shortlist.siblings(i, known[ply]);
            is_doomed[i] = is_doomed[i] || drops.empty();
            out[i] = is_doomed[i] ? Safeties{} : shortlist.best_of(drops);
            if (!is_doomed[i] && ply + 2 < known.size())
                boards[i].play(shortlist.move(shortlist.safest(drops, index_of(known[ply + 1]))), rules_.field.width);
        }
    }
}

}  // namespace minolab
